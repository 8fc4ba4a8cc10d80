package io.tablestoresync.api.pod;

/** The interface between the operator and a worker pod, which has no Kubernetes client. */
public final class PodContract {
    public static final String CONTAINER_NAME = "worker";

    /** A {@link RunRequest} for the arguments {@code pod run}, or a {@link ProbeRequest} for {@code pod probe}. */
    public static final String REQUEST_FILE = "/etc/tablestore-sync/request/request.json";

    /** Each Secret is mounted in a subdirectory with the Secret's name. */
    public static final String SECRETS_DIRECTORY = "/etc/tablestore-sync/secrets";

    /** Receives the final {@link Report}. The kubelet keeps 4,096 bytes, or less with over three containers. */
    public static final String TERMINATION_FILE = "/dev/termination-log";

    /** Serves the current {@link Report} on {@link #PROGRESS_PATH}, and {@code /metrics}. */
    public static final int PORT = 8080;

    public static final String PROGRESS_PATH = "/progress";

    /** The environment variable with the UID of a scheduled pod's Job. One Job is one invocation. */
    public static final String JOB_UID_VARIABLE = "TABLESTORE_SYNC_JOB_UID";

    /** Succeeded or Skipped. */
    public static final int EXIT_DONE = 0;

    /** The run failed, and a replacement pod would too. The JVM exits with 1 on a crash and 3 when out of heap. */
    public static final int EXIT_FAILED = 10;

    /** An endpoint never responded to this pod. The run's state is intact, so a later pod can resume it. */
    public static final int EXIT_UNREACHABLE = 11;

    /** Stopped by SIGTERM, after a checkpoint. */
    public static final int EXIT_STOPPED = 143;

    private PodContract() {}
}
