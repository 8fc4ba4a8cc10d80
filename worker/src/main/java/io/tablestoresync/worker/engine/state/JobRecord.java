package io.tablestoresync.worker.engine.state;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Sets;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import java.time.Instant;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The latest job run of a job with {@code source.tables}: what its workers, attempts and tables agree on. In a job run
 * each table succeeds once, or once for each invocation of a schedule.
 *
 * @param hash empty if the name has since run with a single table
 * @param repeatedRerun the last {@code rerun} that a schedule was given while no table had failed
 * @param replacedTargets the shared targets that Replace has recreated in this job run or invocation
 * @param closed whether the job run has ever succeeded, which fixes its table set
 * @param result null while it is unfinished
 */
public record JobRecord(
        @JsonProperty("hash") String hash,
        @JsonProperty("owner") Owner owner,
        @JsonProperty("times") Times times,
        @JsonProperty("lineup") TableSet tableSet,
        @JsonProperty("repeatedRerun") String repeatedRerun,
        @JsonProperty("replaced") Set<String> replacedTargets,
        @JsonProperty("closed") boolean closed,
        @JsonProperty("ending") @Nullable JobResult result) {
    /**
     * The times of a job run, by the state store's clock.
     *
     * @param attempt grows with each job run, each invocation, and each resumption of a finished job run
     * @param scheduledAt the base of a SyncJob's time expressions, or the time up to which an invocation's slots are
     *     due
     */
    public record Times(
            @JsonProperty("attempt") long attempt,
            @JsonProperty("scheduledAt") Instant scheduledAt,
            @JsonProperty("startedAt") Instant startedAt) {}

    /** A {@code complete} job run has nothing to resume, so a rerun starts a new one. */
    public record JobResult(
            @JsonProperty("report") Report report,
            @JsonProperty("complete") boolean complete) {}

    public long getJobRunId() {
        return requireNonNull(owner.jobRunId());
    }

    public boolean hasSucceeded() {
        return result != null && result.report().phase() != Phase.FAILED;
    }

    public boolean hasFailedWith(Reason reason) {
        return result != null && result.report().reason() == reason;
    }

    public JobRecord withOwner(Owner next) {
        return new JobRecord(hash, next, times, tableSet, repeatedRerun, replacedTargets, closed, result);
    }

    public JobRecord withTableSet(TableSet next) {
        return new JobRecord(hash, owner, times, next, repeatedRerun, replacedTargets, closed, result);
    }

    public JobRecord withReplacedTarget(String target) {
        Set<String> replaced = new TreeSet<>(Sets.union(replacedTargets, Set.of(target)));
        return new JobRecord(hash, owner, times, tableSet, repeatedRerun, replaced, closed, result);
    }

    public JobRecord withResult(JobResult next) {
        boolean closes = next.report().phase() != Phase.FAILED && owner.invocation() == null;
        return new JobRecord(hash, owner, times, tableSet, repeatedRerun, replacedTargets, closed || closes, next);
    }

    public JobRecord retire() {
        return new JobRecord("", owner, times, tableSet, repeatedRerun, replacedTargets, closed, result);
    }
}
