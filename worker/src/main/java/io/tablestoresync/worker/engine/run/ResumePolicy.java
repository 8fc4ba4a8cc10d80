package io.tablestoresync.worker.engine.run;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.worker.engine.state.Invocation;
import io.tablestoresync.worker.engine.state.Owner;
import org.jspecify.annotations.Nullable;

/**
 * The lifecycle of a job: what a starting worker does with the stored run of its name. The same decision applies to the
 * job record of many tables, to each of those tables, and to a single table, whose run row is its job record.
 *
 * @param requester without an invocation; it has a {@code jobRunId} if the decision is for one table of many
 * @param invocationId null unless the job is a schedule
 * @param repeatsSuccess whether a schedule's new {@code rerun} also applies to a run that succeeded
 */
public record ResumePolicy(
        ResolvedJob job, Owner requester, @Nullable String invocationId, boolean repeatsSuccess) {
    /**
     * What the decision needs to know about a stored run or job run.
     *
     * @param sameCopy whether it has the requester's copy hash and job run
     * @param verified whether it has compared the tables
     * @param endMoved whether {@code stopAt} has changed since
     * @param active whether a worker may still be working on it
     */
    public record StoredRun(
            boolean sameCopy, Owner owner, Outcome outcome, boolean verified, boolean endMoved, boolean active) {}

    public enum Outcome {
        UNFINISHED,
        /** Failed, and can continue from its checkpoints. */
        INTERRUPTED,
        /** Failed, and cannot continue without a new {@code rerun}. */
        BLOCKED,
        /** Did all its work, and failed on what it found. */
        COMPLETED_WITH_FAILURE,
        SUCCEEDED;

        boolean isComplete() {
            return this == COMPLETED_WITH_FAILURE || this == SUCCEEDED;
        }
    }

    public enum Action {
        /** Start a new run. */
        START,
        /** Take part in the unfinished run. */
        JOIN,
        /** Take the run over from its checkpoints, or repeat its checks if it is complete. */
        RESUME,
        /** Report the stored success, provided that the target is still the same table. */
        CONFIRM,
        /** Report the stored result, and write nothing. */
        REPORT,
        /** Report the result of this invocation from the history of a later one. */
        REPORT_HISTORY,
        /** Wait for the workers of the stored run to stop. */
        WAIT,
        /** This invocation's run has ended: start its next pending slot, or else report. */
        ADVANCE,
        /** Start a new invocation where the stored run ended. */
        CONTINUE,
        /** Start a new invocation with a snapshot, ignoring the stored offsets. */
        RECOVER
    }

    /** Throws {@code Superseded} for a worker of an earlier generation or job run. */
    public Action decide(@Nullable StoredRun stored) {
        if (stored == null) {
            return Action.START;
        }
        Invocation invocation = stored.owner().invocation();
        if (stored.sameCopy()
                && invocation != null
                && invocationId != null
                && invocation.findResult(invocationId).isPresent()) {
            return Action.REPORT_HISTORY;
        }
        if (stored.owner().supersedes(requester)) {
            throw FailurePolicy.superseded();
        }
        if (!stored.sameCopy()) {
            return stored.outcome() == Outcome.UNFINISHED && stored.active() ? Action.WAIT : Action.START;
        }
        if (invocationId != null) {
            return decideForSchedule(stored, requireNonNull(invocation).id().equals(invocationId));
        }
        if (stored.outcome() == Outcome.UNFINISHED) {
            return stored.active() && stored.endMoved() ? Action.WAIT : Action.JOIN;
        }
        return decideForFinishedJob(stored);
    }

    private Action decideForFinishedJob(StoredRun stored) {
        Outcome outcome = stored.outcome();
        boolean succeeded = outcome == Outcome.SUCCEEDED;
        boolean sameResource = requester.isSameResource(stored.owner());
        boolean sameRerun = requester.hasSameRerun(stored.owner());
        boolean needsVerification = job.settings().verify() && !stored.verified();

        if (sameResource && sameRerun && !requester.supersedes(stored.owner())) {
            return Action.REPORT;
        }
        if (succeeded && requester.jobRunId() != null) {
            // A table that has succeeded is not repeated for the sake of the others.
            return needsVerification || stored.endMoved() ? Action.RESUME : Action.CONFIRM;
        }
        if (!sameRerun) {
            return outcome == Outcome.INTERRUPTED ? Action.RESUME : Action.START;
        }
        if (outcome == Outcome.BLOCKED || (sameResource && succeeded && !needsVerification)) {
            return Action.REPORT;
        }
        if (outcome.isComplete() && (requester.uid() == null || job.copy().mode() == Mode.VERIFY)) {
            return Action.START;
        }
        // Verifying an old cutover would report success for a stopAt that no run has reached.
        return succeeded && !sameResource && (!needsVerification || stored.endMoved()) ? Action.CONFIRM : Action.RESUME;
    }

    private Action decideForSchedule(StoredRun stored, boolean ownInvocation) {
        if (ownInvocation) {
            return stored.outcome() == Outcome.UNFINISHED ? Action.JOIN : Action.ADVANCE;
        }
        boolean rerun = !requester.hasSameRerun(stored.owner());
        return switch (stored.outcome()) {
            case UNFINISHED -> stored.active() ? Action.WAIT : Action.RESUME;
            case INTERRUPTED -> Action.RESUME;
            case BLOCKED -> rerun ? Action.RECOVER : Action.REPORT;
            case COMPLETED_WITH_FAILURE -> rerun ? Action.RECOVER : Action.CONTINUE;
            case SUCCEEDED -> rerun && repeatsSuccess ? Action.RECOVER : Action.CONTINUE;
        };
    }
}
