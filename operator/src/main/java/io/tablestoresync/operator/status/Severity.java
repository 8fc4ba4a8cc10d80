package io.tablestoresync.operator.status;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;

/** Determines the conditions and the event type of a status. */
enum Severity {
    NORMAL,
    /** An error that may resolve without intervention. */
    WARNING,
    /** An error that requires intervention. */
    STALLED;

    static Severity of(Report report) {
        if (report.phase() == Phase.FAILED) {
            return STALLED;
        }
        return switch (report.reason()) {
            case Retrying,
                    DataSourceNotFound,
                    DependencyNotFound,
                    ApiServerError,
                    TableFailed,
                    SecretNotFound,
                    ImagePullFailed,
                    Unschedulable,
                    PodNotCreated,
                    PodNotStarted,
                    OOMKilled,
                    WorkerCrashed,
                    Unreachable,
                    ProgressUnavailable,
                    JobFailed,
                    RetentionLow -> WARNING;
            case InvalidSpec,
                    InvalidDataSource,
                    EndpointNotAllowed,
                    ServiceAccountNotAllowed,
                    PodMetadataNotAllowed,
                    RrsaNotConfigured,
                    DependencyFailed,
                    DependencyCycle,
                    JobRejected -> STALLED;
            default -> NORMAL;
        };
    }
}
