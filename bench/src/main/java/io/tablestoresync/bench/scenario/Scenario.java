package io.tablestoresync.bench.scenario;

import io.tablestoresync.bench.emulator.DataProfile;
import io.tablestoresync.bench.emulator.Dataset;
import io.tablestoresync.bench.emulator.Load;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * One program copying one dataset under given conditions. Equal scenarios of different suites share their runs.
 *
 * @param ratePerKey the emulator's write limit for each worker in rows per second, or 0 for no limit
 */
public record Scenario(
        Program program,
        Dataset dataset,
        JobVariant job,
        int latencyMillis,
        boolean https,
        int workers,
        int ratePerKey) {
    public static Scenario of(Program program, Dataset dataset) {
        return new Scenario(program, dataset, JobVariant.PLAIN, 0, false, 1, 0);
    }

    public static Scenario ofStandardTable(Program program, long rows) {
        return of(program, Dataset.of(DataProfile.STANDARD, rows));
    }

    public Scenario withProgram(Program other) {
        return new Scenario(other, dataset, job, latencyMillis, https, workers, ratePerKey);
    }

    public Scenario withJob(JobVariant other) {
        return new Scenario(program, dataset, other, latencyMillis, https, workers, ratePerKey);
    }

    public Scenario withLatency(int millis) {
        return new Scenario(program, dataset, job, millis, https, workers, ratePerKey);
    }

    public Scenario withHttps() {
        return new Scenario(program, dataset, job, latencyMillis, true, workers, ratePerKey);
    }

    public Scenario withWorkers(int count, int rowsPerSecondEach) {
        return new Scenario(program, dataset, job, latencyMillis, https, count, rowsPerSecondEach);
    }

    /** The dataset whose source contains the rows that the target must receive. */
    public Dataset getExpectedDataset() {
        return job == JobVariant.MAPPED ? Dataset.of(DataProfile.MAPPED, dataset.rows()) : dataset;
    }

    /** DataX runs in its fastest mode, which gives wide cells new versions. */
    public boolean keepsVersions() {
        return !program.isDataX();
    }

    public boolean isVerified() {
        return dataset.readableTarget();
    }

    /** Describes everything except the program. */
    public String describeConditions() {
        var parts = new StringJoiner(", ").add(describeVolume());
        if (dataset.hasBacklog()) {
            parts.add(dataset.backlogShards() == 1 ? "1 shard" : dataset.backlogShards() + " shards");
        }
        if (dataset.profile() != DataProfile.STANDARD) {
            parts.add(dataset.profile().toString());
        }
        if (dataset.tableCount() > 1) {
            parts.add("in each of " + dataset.tableCount() + " tables");
        }
        if (job != JobVariant.PLAIN) {
            parts.add(job.getLabel());
        }
        if (latencyMillis > 0) {
            parts.add(latencyMillis + " ms");
        }
        if (https) {
            parts.add("HTTPS");
        }
        if (isVerified()) {
            parts.add("verified");
        }
        if (ratePerKey > 0) {
            parts.add(String.format(Locale.ROOT, "%d × %,d rows/s", workers, ratePerKey));
        }
        return parts.toString();
    }

    private String describeVolume() {
        Load load = dataset.load();
        if (load != null && !dataset.hasBacklog()) {
            return String.format(Locale.ROOT, "%,d rows and then live writes", dataset.rows());
        }
        return load == null
                ? String.format(Locale.ROOT, "%,d rows", dataset.rows())
                : String.format(Locale.ROOT, "%,d rows/s for %d s", load.rowsPerSecond(), load.seconds());
    }

    @Override
    public String toString() {
        return program.getLabel() + " (" + describeConditions() + ")";
    }
}
