package io.tablestoresync.worker.engine.job;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.run.ResumePolicy;
import io.tablestoresync.worker.engine.run.ResumePolicy.Action;
import io.tablestoresync.worker.engine.run.ResumePolicy.Outcome;
import io.tablestoresync.worker.engine.run.RunReportBuilder;
import io.tablestoresync.worker.engine.state.Invocation;
import io.tablestoresync.worker.engine.state.JobRecord;
import io.tablestoresync.worker.engine.state.Owner;
import io.tablestoresync.worker.engine.state.TableSet;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns the decision of {@link ResumePolicy} into the next job record.
 *
 * @param invocationId null unless the job is a schedule
 */
record JobResumer(
        ResolvedJob job, Owner requester, @Nullable String invocationId, Instant now) {
    sealed interface Decision {}

    record Done(Report report) implements Decision {}

    record Wait() implements Decision {}

    /** With {@code discoversTables}, the record is yet to be given the tables as they are now. */
    record Run(JobRecord record, boolean discoversTables) implements Decision {}

    /** {@code active} tells whether a worker may still be working on {@code stored}. */
    Decision decide(@Nullable JobRecord stored, boolean active) {
        if (stored == null) {
            return start(null, now);
        }
        boolean sameCopy = stored.hash().equals(job.hash());
        Instant scheduledAt = stored.times().scheduledAt();
        boolean verified = stored.result() != null && stored.result().report().verification() != null;
        var description =
                new ResumePolicy.StoredRun(sameCopy, stored.owner(), getOutcome(stored), verified, false, active);
        Action action = new ResumePolicy(job, requester, invocationId, true).decide(description);
        return switch (action) {
            case WAIT -> new Wait();
            case REPORT, ADVANCE -> new Done(requireNonNull(stored.result()).report());
            case REPORT_HISTORY ->
                new Done(getInvocation(stored)
                        .findResult(requireNonNull(invocationId))
                        .orElseThrow());
            case START -> start(stored, sameCopy && requester.uid() != null ? scheduledAt : now);
            case JOIN -> new Run(invocationId != null ? stored : join(stored), false);
            // Each table then decides for itself, and so confirms its own target.
            case RESUME, CONFIRM, CONTINUE, RECOVER ->
                invocationId == null ? reopen(stored) : startInvocation(stored, action == Action.RECOVER);
        };
    }

    private Outcome getOutcome(JobRecord stored) {
        if (stored.result() == null) {
            return Outcome.UNFINISHED;
        }
        if (stored.hasSucceeded()) {
            return Outcome.SUCCEEDED;
        }
        if (invocationId != null) {
            // After UnknownField the tables have succeeded, and would continue from a snapshot that copied nothing.
            return stored.hasFailedWith(Reason.UnknownField) ? Outcome.BLOCKED : Outcome.INTERRUPTED;
        }
        return stored.result().complete() ? Outcome.COMPLETED_WITH_FAILURE : Outcome.INTERRUPTED;
    }

    private Run start(@Nullable JobRecord stored, Instant scheduledAt) {
        long jobRunId = computeNextAttempt(stored);
        Owner owner = (invocationId == null ? requester : createOwner(List.of())).withJobRunId(jobRunId);
        var times = new JobRecord.Times(
                jobRunId, invocationId == null ? scheduledAt : Invocation.computeDueUntil(now), now);
        return new Run(
                new JobRecord(job.hash(), owner, times, TableSet.NONE, requester.rerun(), Set.of(), false, null), true);
    }

    private JobRecord join(JobRecord stored) {
        return stored.withOwner(stored.owner().afterJoinOf(requester.withJobRunId(stored.getJobRunId())));
    }

    private Run reopen(JobRecord stored) {
        Owner owner = requester.withJobRunId(stored.getJobRunId());
        JobRecord.Times previous = stored.times();
        var times = new JobRecord.Times(computeNextAttempt(stored), previous.scheduledAt(), previous.startedAt());
        return new Run(
                new JobRecord(
                        stored.hash(),
                        owner,
                        times,
                        stored.tableSet(),
                        stored.repeatedRerun(),
                        stored.replacedTargets(),
                        stored.closed(),
                        null),
                !stored.closed());
    }

    private Run startInvocation(JobRecord stored, boolean repeatsAllTables) {
        Report previous = stored.result() == null
                ? RunReportBuilder.TAKEN_OVER
                : stored.result().report();
        Owner owner =
                createOwner(getInvocation(stored).appendToHistory(previous)).withJobRunId(stored.getJobRunId());
        var times = new JobRecord.Times(computeNextAttempt(stored), Invocation.computeDueUntil(now), now);
        String repeatedRerun = repeatsAllTables ? requester.rerun() : stored.repeatedRerun();
        return new Run(
                new JobRecord(stored.hash(), owner, times, stored.tableSet(), repeatedRerun, Set.of(), false, null),
                true);
    }

    private Owner createOwner(List<Invocation.PastResult> history) {
        return requester.withInvocation(
                Invocation.create(requireNonNull(invocationId), Invocation.computeDueUntil(now), false, history));
    }

    /** Derived from the clock, so that it grows even if the job record was deleted. */
    private long computeNextAttempt(@Nullable JobRecord stored) {
        return Math.max(now.toEpochMilli(), stored == null ? 0 : stored.times().attempt() + 1);
    }

    private static Invocation getInvocation(JobRecord record) {
        return requireNonNull(record.owner().invocation());
    }
}
