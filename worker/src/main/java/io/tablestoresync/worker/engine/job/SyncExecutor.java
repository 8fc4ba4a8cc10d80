package io.tablestoresync.worker.engine.job;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.run.JobExecutor;
import io.tablestoresync.worker.engine.run.ReadOnlyCheck;
import io.tablestoresync.worker.engine.run.RunReportBuilder;
import io.tablestoresync.worker.engine.run.TableExecutor;
import io.tablestoresync.worker.engine.run.TableRequest;
import io.tablestoresync.worker.engine.run.WorkerContext;
import java.util.function.Supplier;

/** A worker's part in a job with {@code source.tables}. Each table has its own run, but they share the limits. */
public final class SyncExecutor implements JobExecutor {
    private final RunRequest request;
    private final String invocationId;
    private final WorkerContext context;
    private volatile Supplier<Report> progress = () -> STARTING;

    private SyncExecutor(RunRequest request, String invocationId, WorkerContext context) {
        this.request = request;
        this.invocationId = invocationId;
        this.context = context;
    }

    /**
     * A job of one table needs no job record, because its run row serves as one.
     *
     * @param invocationId the same for all pods of one Job of a schedule
     */
    public static JobExecutor create(RunRequest request, String invocationId, WorkerContext context) {
        return request.spec().source().tables() == null
                ? new TableExecutor(new TableRequest(request, invocationId, null), context)
                : new SyncExecutor(request, invocationId, context);
    }

    @Override
    public Report execute(CancellationToken cancellation) {
        ReadOnlyCheck.check(request);
        if (request.uid() == null) {
            context.limits().setWorkerCount(1);
        }
        JobRecordManager records = new JobRecordManager(request, invocationId, context, cancellation);
        while (true) {
            JobResumer.Decision decision = records.initialize();
            if (decision instanceof JobResumer.Done done) {
                return done.report();
            }
            if (decision instanceof JobResumer.Run run) {
                JobCoordinator coordinator = new JobCoordinator(request, records, run.record(), context);
                progress = coordinator::getProgress;
                try {
                    return coordinator.run(run.discoversTables(), cancellation);
                } catch (RunFailure e) {
                    // The job record has the result of an invocation that a later one has taken over.
                    if (request.schedule() == null || e.getReason() != Reason.Superseded) {
                        throw e;
                    }
                }
            } else {
                progress = () -> RunReportBuilder.buildWaiting(request);
            }
            cancellation.sleep(context.timing().checkpointInterval());
        }
    }

    @Override
    public Report getProgress() {
        return progress.get();
    }
}
