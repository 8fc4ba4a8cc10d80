package io.tablestoresync.worker.app;

import static java.util.Objects.requireNonNull;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import io.tablestoresync.api.pod.ProbeRequest;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.Deadline;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.connector.RetryPolicy;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.run.FailurePolicy;
import io.tablestoresync.worker.tablestore.client.ApiRequest;
import io.tablestoresync.worker.tablestore.client.InstanceClient;
import io.tablestoresync.worker.tablestore.client.SecretProvider;
import java.util.concurrent.CancellationException;

/** Tests that a DataSource can be reached from here and accepts its access key. */
public final class ConnectionProbe {
    private ConnectionProbe() {}

    public static Report probe(ProbeRequest request, SecretProvider secrets, TimingConfig timing) {
        CancellationToken timeout = new CancellationToken();
        timeout.expireAt(Deadline.after(timing.dataTimeout()));
        String connected =
                "Instance %s accepts the access key.".formatted(request.spec().instance());
        try (var client = new InstanceClient(request.name(), request.spec(), secrets, timing.stateTimeout())) {
            ApiRequest call = new ApiRequest("ListTable", "", OtsInternalApi.ListTableRequest.getDefaultInstance());
            new RetryPolicy(timing)
                    .call(timeout, () -> client.send(call, OtsInternalApi.ListTableResponse.parser(), timeout));
            return Report.create(Phase.SUCCEEDED, Reason.Connected, connected);
        } catch (CancellationException e) {
            String message = "DataSource %s: the instance returns only errors.".formatted(request.name());
            return Report.create(Phase.FAILED, Reason.NoProgress, message);
        } catch (RuntimeException e) {
            RunFailure failure = FailurePolicy.toFailure(e);
            // A copy does not need this call, and only a key that was accepted can be denied it.
            return failure.getReason() == Reason.PermissionDenied
                    ? Report.create(Phase.SUCCEEDED, Reason.Connected, connected)
                    : Report.create(Phase.FAILED, failure.getReason(), requireNonNull(failure.getMessage()));
        }
    }
}
