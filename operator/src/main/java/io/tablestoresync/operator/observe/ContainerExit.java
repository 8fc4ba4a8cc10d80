package io.tablestoresync.operator.observe;

import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.operator.status.StatusReason;
import java.time.Instant;
import java.util.Optional;

/** The termination state of a worker container. */
public record ContainerExit(int code, Instant time, ContainerStateTerminated state) {
    public static final Report SUCCESS_WITHOUT_REPORT =
            Report.create(Phase.SUCCEEDED, Reason.Completed, "The worker finished, but its report was lost.");

    private static final Report FAILURE_WITHOUT_REPORT =
            Report.create(Phase.FAILED, Reason.JobFailed, "The worker failed, and its report was lost. See its log.");
    private static final int JVM_OUT_OF_HEAP = 3;

    /** Returns the run's result, if any. The exit code is authoritative, because the report can be lost. */
    public Optional<Report> findResult() {
        Optional<Report> report = ReportParser.parseTerminationMessage(state.getMessage());
        return switch (code) {
            case PodContract.EXIT_DONE ->
                Optional.of(report.filter(done -> done.phase().isDone()).orElse(SUCCESS_WITHOUT_REPORT));
            case PodContract.EXIT_FAILED ->
                Optional.of(
                        report.filter(failed -> failed.phase() == Phase.FAILED).orElse(FAILURE_WITHOUT_REPORT));
            default -> Optional.empty();
        };
    }

    public StatusReason getUnreachableReason() {
        Optional<String> message =
                ReportParser.parseTerminationMessage(state.getMessage()).map(Report::message);
        return new StatusReason(Reason.Unreachable, message.orElse("The worker could not reach Tablestore."));
    }

    /** Returns the error of an unexpected exit that has no result. */
    public Optional<StatusReason> findError(String podName) {
        return switch (code) {
            case PodContract.EXIT_DONE, PodContract.EXIT_FAILED, PodContract.EXIT_STOPPED -> Optional.empty();
            case PodContract.EXIT_UNREACHABLE -> Optional.of(getUnreachableReason());
            default -> Optional.of(describeCrash("Pod " + podName));
        };
    }

    private StatusReason describeCrash(String pod) {
        if (code == JVM_OUT_OF_HEAP || "OOMKilled".equals(state.getReason())) {
            return new StatusReason(
                    Reason.OOMKilled, pod + " ran out of memory. Raise spec.pod.resources.limits.memory.");
        }
        return "StartError".equals(state.getReason())
                ? new StatusReason(Reason.PodNotStarted, pod + " could not start: " + state.getMessage())
                : new StatusReason(Reason.WorkerCrashed, pod + " exited with code " + code + ". See its log.");
    }
}
