package io.tablestoresync.worker.chaos;

import com.google.common.collect.Sets;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.fixture.TablePair;
import io.tablestoresync.worker.fixture.TablePair.Side;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * An immutable manifest of a SyncJob or SyncSchedule.
 *
 * @param uid null for the CLI
 * @param stopAt a line of YAML, or null
 */
record JobManifest(
        String name,
        String uid,
        long generation,
        Kind kind,
        Side source,
        Set<Option> options,
        int rerun,
        String stopAt) {
    enum Kind {
        FULL,
        CONTINUOUS,
        SCHEDULE
    }

    /** No option changes the expected rows of the target. */
    enum Option {
        CHANGE_LOG,
        MULTI_TABLE,
        FILTER,
        VERIFY,
        REPAIR
    }

    JobManifest withIdentity(String nextName, String nextUid) {
        return new JobManifest(nextName, nextUid, 1, kind, source, options, rerun, stopAt);
    }

    JobManifest withKind(Kind next, String nextStopAt) {
        return new JobManifest(name, uid, generation + 1, next, source, options, rerun, nextStopAt);
    }

    JobManifest withSource(Side next) {
        return new JobManifest(name, uid, generation + 1, kind, next, options, rerun, stopAt);
    }

    JobManifest withOption(Option option, boolean enabled) {
        Set<Option> next = enabled ? Sets.union(options, Set.of(option)) : Sets.difference(options, Set.of(option));
        return new JobManifest(name, uid, generation + 1, kind, source, Sets.immutableEnumSet(next), rerun, stopAt);
    }

    JobManifest withRerun(int next) {
        return new JobManifest(name, uid, generation + 1, kind, source, options, next, stopAt);
    }

    TestJob toJob(TablePair pair) {
        List<String> yaml = new ArrayList<>(List.of(
                "settleTime: 1ms",
                "rerun: '%d'".formatted(rerun),
                switch (kind) {
                    case FULL -> "mode: Full";
                    case CONTINUOUS -> "mode: Continuous";
                    case SCHEDULE -> "mode: Incremental";
                }));
        if (source == Side.TARGET) {
            yaml.add(TablePair.SWAPPED_DATA_SOURCES);
        }
        if (stopAt != null) {
            yaml.add(stopAt);
        }
        options.forEach(option -> yaml.add(
                switch (option) {
                    case CHANGE_LOG -> kind == Kind.FULL ? "{}" : "target: {changeLog: '${table}_log'}";
                    case MULTI_TABLE -> "source: {table: null, tables: {include: ['c?u']}}";
                    case FILTER ->
                        pair.kind() == TableKind.WIDE
                                ? "source: {filter: 'key.seq >= 0'}"
                                : "source: {filter: 'time >= 0'}";
                    case VERIFY -> "verify: true";
                    case REPAIR -> "{verify: true, repair: true}";
                }));
        TestJob job = new TestJob(
                pair.wide().environment, name, uid, uid == null ? 0 : generation, yaml, Timings.LONG_LEASES, null);
        return kind == Kind.SCHEDULE ? job.withSchedule("0 * * * *", null) : job;
    }
}
