package io.tablestoresync.worker.engine.run;

import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.resolve.Resolver;
import io.tablestoresync.api.resolve.SelectedTable;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.history.Requester;
import io.tablestoresync.worker.engine.state.JobStateStore;
import io.tablestoresync.worker.engine.state.Owner;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The source table and target that one {@link TableExecutor} works on.
 *
 * @param invocationId the same for all pods of one Job of a schedule
 * @param membership null unless the job has {@code source.tables}
 */
public record TableRequest(
        RunRequest request, String invocationId, @Nullable JobMembership membership) {
    /**
     * What a table takes from its job, so that all tables agree.
     *
     * @param scheduledAt the base of a SyncJob's time expressions, or the time up to which an invocation's slots are
     *     due
     * @param startTime what "now" means to a job that starts from now
     * @param absentAt null unless the table was discovered later; then the last time at which the job did not have it
     * @param repeatsSuccess whether a schedule's new {@code rerun} also applies to tables that have not failed
     * @param jobRunOpen whether the job has yet to succeed as a whole
     */
    public record JobMembership(
            SelectedTable table,
            long jobRunId,
            Instant scheduledAt,
            SourceTime startTime,
            @Nullable Instant absentAt,
            boolean repeatsSuccess,
            boolean jobRunOpen) {}

    /** Whether the job has no fixed end, and so also adds tables that are created after its start. */
    public static boolean isRecurring(RunRequest request) {
        return request.schedule() != null || request.spec().mode() == Mode.CONTINUOUS;
    }

    public ResolvedJob resolve(Instant scheduledAt) {
        return Resolver.resolve(request, membership == null ? null : membership.table(), scheduledAt);
    }

    boolean isSchedule() {
        return request.schedule() != null;
    }

    Owner createOwner(ResolvedJob job) {
        Long jobRunId = membership == null ? null : membership.jobRunId();
        return new Owner(request.uid(), request.generation(), job.rerun(), null, jobRunId);
    }

    Requester createRequester(JobStateStore state) {

        return new Requester(state.getJobScope(), isRecurring(request), membership != null && membership.jobRunOpen());
    }
}
