package io.tablestoresync.operator.metrics;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.CustomResource;
import io.tablestoresync.api.resource.ResourceStatus;
import io.tablestoresync.api.resource.ScheduledRun;
import io.tablestoresync.api.resource.SyncJob;
import io.tablestoresync.api.resource.SyncJobStatus;
import io.tablestoresync.api.resource.SyncSchedule;
import io.tablestoresync.api.resource.SyncScheduleStatus;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.operator.status.EnumNames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The metric values in a resource's status. Each is null if it does not apply.
 *
 * @param mode empty for a DataSource
 */
record MetricValues(
        ResourceStatus status,
        String mode,
        @Nullable RowCounts rows,
        @Nullable String lag,
        @Nullable String lastSuccess,
        @Nullable String nextRun,
        @Nullable String oldestPendingRun) {

    static MetricValues of(CustomResource<?, ? extends ResourceStatus> resource) {
        if (resource instanceof SyncJob job) {
            SyncJobStatus status = job.getStatus();
            boolean copied = status.phase() == Phase.SUCCEEDED || status.phase() == Phase.SKIPPED;
            String mode =
                    EnumNames.toUpperCamel(requireNonNullElse(job.getSpec().mode(), Mode.FULL));
            String lastSuccess = copied ? status.completionTime() : null;
            return new MetricValues(status, mode, status.rows(), status.lag(), lastSuccess, null, null);
        }
        if (resource instanceof SyncSchedule schedule) {
            SyncScheduleStatus status = schedule.getStatus();
            List<ScheduledRun> runs = requireNonNullElse(status.runs(), List.of());
            String mode = EnumNames.toUpperCamel(
                    requireNonNull(schedule.getSpec().toJobSpec().mode()));
            RowCounts rows = runs.isEmpty() ? null : runs.get(0).rows();
            return new MetricValues(
                    status, mode, rows, null, status.lastSuccessTime(), status.nextRunTime(), status.owedRunTime());
        }
        return new MetricValues(resource.getStatus(), "", null, null, null, null, null);
    }
}
