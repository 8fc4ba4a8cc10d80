package io.tablestoresync.operator.syncjob;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resource.RunRecord;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.operator.observe.ContainerExit;
import io.tablestoresync.operator.observe.ObservedJob;
import io.tablestoresync.operator.observe.ObservedPod;
import io.tablestoresync.operator.observe.ProgressMerger;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;

/** Maps the state of a Job and its pods to the status of an unfinished run. */
record JobStatusMapper(ObservedJob job, Instant now) {
    private static final Duration UNREACHABLE_TIMEOUT = Duration.ofMinutes(10);
    /** A Job that took this long to reach its backoffLimit was not in a crash loop. */
    private static final Duration CRASH_LOOP_WINDOW = Duration.ofDays(1);

    /** Within this time the Job controller creates a Job's first pods or reports an error. */
    private static final Duration POD_CREATION_TIMEOUT = Duration.ofMinutes(1);

    RunStatusBuilder updateStatus(RunStatusBuilder builder) {
        Optional<Report> outcome = job.findOutcome().filter(report -> !needsNewJob(builder));
        if (outcome.isPresent()) {
            return builder.withResult(outcome.get(), now);
        }
        ProgressMerger live = new ProgressMerger(job, now);

        RunStatusBuilder updated = (live.hasWorkingPod() ? builder.withStarted() : builder)
                .withReport(live.updateReport(builder.report()));
        return findUnreachableExit()
                .filter(exit -> areAllPodsIdle())
                .map(exit -> applyOutage(updated, exit))
                .orElse(updated);
    }

    /**
     * A Job never resets its failure count: crashes accumulate towards backoffLimit, and even evictions increase the
     * backoff to minutes. A Continuous run can last for months, so it moves to a new Job instead.
     */
    boolean needsNewJob(RunStatusBuilder builder) {
        if (!builder.isContinuous() || job.findPodResult().isPresent()) {
            return false;
        }
        return job.findFailure().isPresent()
                ? now.isAfter(job.getCreationTime().plus(CRASH_LOOP_WINDOW))
                : job.areAllPodsStopped(now)
                        && job.findError().isEmpty()
                        && now.isAfter(job.getCreationTime().plus(POD_CREATION_TIMEOUT));
    }

    /** Whether the Job would keep replacing pods that cannot reach Tablestore. */
    boolean wouldKeepRetrying() {
        return !job.isFinished()
                && job.findPodResult().isEmpty()
                && job.job().getSpec().getActiveDeadlineSeconds() == null;
    }

    private Optional<ContainerExit> findUnreachableExit() {
        return job.getLatestPods().stream()
                .flatMap(pod -> pod.findExit().stream())
                .filter(exit -> exit.code() == PodContract.EXIT_UNREACHABLE)
                .max(Comparator.comparing(ContainerExit::time));
    }

    /** A pod that does not respond may still be making progress. */
    private boolean areAllPodsIdle() {
        return job.pods().stream()
                .filter(ObservedPod::isRunning)
                .allMatch(pod -> pod.liveReport()
                        .filter(live -> live.phase() == Phase.PENDING || live.reason() == Reason.Retrying)
                        .isPresent());
    }

    /** Before a run has started, an unreachable endpoint is probably mistyped. Afterwards it is probably an outage. */
    private RunStatusBuilder applyOutage(RunStatusBuilder builder, ContainerExit exit) {
        RunRecord run = requireNonNull(builder.run());
        Instant since = run.unreachableSince() == null ? now : Instant.parse(run.unreachableSince());
        if (run.started() && exit.time().isBefore(since.plus(UNREACHABLE_TIMEOUT))) {
            return builder.withUnreachableSince(since);
        }
        return builder.withResult(exit.getUnreachableReason().toReport(Phase.FAILED), now);
    }
}
