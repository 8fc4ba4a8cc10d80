package io.tablestoresync.worker.app;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.Resolver;
import io.tablestoresync.worker.app.dryrun.DryRun;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.job.SyncExecutor;
import io.tablestoresync.worker.engine.run.JobRunner;
import io.tablestoresync.worker.engine.run.WorkerContext;
import io.tablestoresync.worker.tablestore.TablestoreConnections;
import io.tablestoresync.worker.tablestore.client.SecretProvider;

/** One worker's part in a SyncJob, or in an invocation of a schedule. A pod and the CLI both run it. */
public final class Worker implements AutoCloseable {
    private final TablestoreConnections connections;
    private final JobRunner runner;

    /** Throws {@code InvalidSpecException}. {@code invocationId} is the same for all pods of one Job of a schedule. */
    public Worker(RunRequest request, String invocationId, SecretProvider secrets, TimingConfig timing) {
        connections = TablestoreConnections.open(request, Resolver.resolve(request), secrets, timing);
        WorkerContext context = connections.context();
        boolean dryRun = Boolean.TRUE.equals(request.spec().dryRun());
        runner = new JobRunner(
                dryRun ? new DryRun(request, context) : SyncExecutor.create(request, invocationId, context), context);
    }

    /** Returns Succeeded, Skipped, Planned, Failed or, after {@link #stop}, Suspended. */
    public Report run() {
        return runner.run();
    }

    public Report getProgress() {
        return runner.getProgress();
    }

    /** Makes {@link #run} save its checkpoints and return. */
    public void stop() {
        runner.stop();
    }

    public TablestoreConnections getConnections() {
        return connections;
    }

    @Override
    public void close() {
        connections.close();
    }
}
