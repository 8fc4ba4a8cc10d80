package io.tablestoresync.worker.app.selftest;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.spec.SyncJobSpec;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.app.Worker;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.connector.RetryPolicy;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.state.Json;
import io.tablestoresync.worker.tablestore.client.ApiRequest;
import io.tablestoresync.worker.tablestore.client.InstanceClient;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Runs an in-process worker on the temporary tables of one DataSource. */
record WorkerDriver(Selftest selftest, TempTables tempTables, CancellationToken cancellation) {
    /** Failures that neither confirm nor contradict an assumption. */
    private static final Set<Reason> INCONCLUSIVE_REASONS = EnumSet.of(
            Reason.CredentialsMissing,
            Reason.AuthenticationFailed,
            Reason.PermissionDenied,
            Reason.Unreachable,
            Reason.NoProgress);

    /** Returns the service's time, from a response header. {@code table} must exist. */
    Instant getServiceTime(String table) {
        var body = OtsInternalApi.ListStreamRequest.newBuilder().setTableName(table);
        ApiRequest call = new ApiRequest("ListStream", table, body.build());
        var parser = OtsInternalApi.ListStreamResponse.parser();
        TimingConfig timing = selftest.timeouts().timing();
        try (var client =
                new InstanceClient(selftest.dataSource(), selftest.spec(), selftest.secrets(), timing.dataTimeout())) {
            new RetryPolicy(timing).call(cancellation, () -> client.send(call, parser, cancellation));
            return client.getServiceTime().now();
        }
    }

    void runFullCopy(String source, String target) {
        runJob(source, target, Map.of("mode", "Full"));
    }

    void runRepair(String source, String target) {
        runJob(source, target, Map.of("mode", "Verify", "repair", true));
    }

    /** Runs {@code changes}, then an incremental copy of the window that contains them. */
    void runIncrementalCopy(String source, String target, Runnable changes) {
        Duration settleTime = selftest.timeouts().settleTime();
        Instant from = getServiceTime(source).minus(settleTime);
        changes.run();
        Instant to = getServiceTime(source).plus(settleTime);
        Map<String, String> window = Map.of("from", from.toString(), "to", to.toString());
        String settleMillis = settleTime.toMillis() + "ms";
        runJob(source, target, Map.of("mode", "Incremental", "window", window, "settleTime", settleMillis));
    }

    private void runJob(String source, String target, Map<String, Object> mode) {
        String dataSource = selftest.dataSource();
        Map<String, Object> job = new HashMap<>(mode);
        job.put("source", Map.of("dataSource", dataSource, "table", source));
        job.put("target", Map.of("dataSource", dataSource, "table", target));
        job.put("state", Map.of("dataSource", dataSource, "table", tempTables.allocateWideTable("state")));
        job.put("retry", Map.of("attempts", 1));
        job.put("timeout", "15m");
        String name = "selftest-" + UUID.randomUUID();
        SyncJobSpec jobSpec = Json.read(Json.write(job), SyncJobSpec.class);
        var request = new RunRequest("default", name, null, 0, jobSpec, Map.of(dataSource, selftest.spec()), null);
        try (var worker = new Worker(
                request, name, selftest.secrets(), selftest.timeouts().timing())) {
            Report report = cancellation.runAbortable(worker::stop, worker::run);
            cancellation.throwIfCancelled();
            if (report.phase() != Phase.SUCCEEDED) {
                throw INCONCLUSIVE_REASONS.contains(report.reason())
                        ? new RunFailure(report.reason(), report.message())
                        : new AssumptionViolation("The copy failed with " + report.reason() + ": " + report.message());
            }
        }
    }
}
