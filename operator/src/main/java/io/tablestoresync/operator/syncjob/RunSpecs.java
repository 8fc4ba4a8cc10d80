package io.tablestoresync.operator.syncjob;

import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.InvalidSpecException;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.resolve.Resolver;
import io.tablestoresync.api.resource.RunRecord;
import io.tablestoresync.api.resource.RunRecord.RunSpec;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.spec.SyncJobSpec;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.operator.resources.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Derives a run's parameters from a spec, and decides whether a finished run still satisfies the spec. */
final class RunSpecs {
    private static final DataSourceSpec.Credentials UNUSED_CREDENTIALS = DataSourceSpec.Credentials.ofSecret("unused");

    private RunSpecs() {}

    static RunSpec createRunSpec(SyncJobSpec spec, ResolvedJob resolved) {
        Map<String, String> instances = new TreeMap<>();
        Stream.of(resolved.copy().source(), resolved.copy().target(), resolved.state())
                .forEach(table -> instances.put(table.dataSource(), table.instance()));
        boolean isTargetKnown = !resolved.hasTimeExpressions() && spec.source().tables() == null;
        String target = isTargetKnown ? resolved.copy().target().table() : null;
        boolean verify = resolved.settings().verify();
        boolean dryRun = Boolean.TRUE.equals(spec.dryRun());
        return new RunSpec(resolved.hash(), resolved.rerun(), verify, dryRun, computeSpecHash(spec), instances, target);
    }

    /** Excludes the fields that only control whether and when to run. */
    static String computeSpecHash(SyncJobSpec spec) {
        return Json.computeHashWithout(spec, "suspend", "skip", "dependsOn");
    }

    static boolean isSameRun(RunSpec first, RunSpec second) {
        return first.copy().equals(second.copy())
                && first.rerun().equals(second.rerun())
                && first.dryRun() == second.dryRun();
    }

    /** Returns the record to keep if the run has finished and the spec requires no new run. */
    static Optional<RunRecord> findValidResult(
            RunRecord run, SyncJobSpec spec, Map<String, DataSourceSpec> dataSources) {
        if (run.outcome() == null) {
            return Optional.empty();
        }
        RunSpec completed = run.order();
        if (completed.spec().equals(computeSpecHash(spec))) {
            return Optional.of(run);
        }
        // Any edit may fix a failure or change the result of a dry run.
        if (run.outcome().phase() == Phase.FAILED || completed.dryRun()) {
            return Optional.empty();
        }
        return resolveWithRecordedInstances(completed, spec, dataSources)
                .map(resolved -> createRunSpec(spec, resolved))
                .filter(requested -> isSameRun(requested, completed) && (completed.verify() || !requested.verify()))
                .map(requested -> new RunSpec(
                        completed.copy(),
                        completed.rerun(),
                        completed.verify(),
                        false,
                        requested.spec(),
                        requested.instances(),
                        completed.target()))
                .map(runSpec -> new RunRecord(runSpec, run.started(), null, run.outcome()));
    }

    /** Resolves the spec with the run's recorded instances, so that editing a DataSource has no effect. */
    private static Optional<ResolvedJob> resolveWithRecordedInstances(
            RunSpec recorded, SyncJobSpec spec, Map<String, DataSourceSpec> dataSources) {
        Map<String, DataSourceSpec> recordedDataSources = new HashMap<>(dataSources);
        recorded.instances()
                .forEach((name, instance) -> recordedDataSources.put(
                        name,
                        new DataSourceSpec(instance, null, null, null, null, null, UNUSED_CREDENTIALS, null, null)));
        try {
            return Optional.of(Resolver.resolve(new RunRequest("", "", null, 0, spec, recordedDataSources, null)));
        } catch (InvalidSpecException e) {
            // Validation reports the same error.
            return Optional.empty();
        }
    }
}
