package io.tablestoresync.worker.tablestore.timeseries;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.FailedRowInfo;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.tablestore.client.ApiRequest;
import io.tablestoresync.worker.tablestore.client.BatchSender.RowError;
import io.tablestoresync.worker.tablestore.client.InstanceClient.Decoder;
import io.tablestoresync.worker.tablestore.client.MalformedResponseException;
import io.tablestoresync.worker.tablestore.client.TableClient;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Decodes the row errors that a time series write returns in an HTTP 200 response. */
final class FailedRows {
    private FailedRows() {}

    /** Sends {@code request}, which contains the rows {@code sent}, once. */
    static List<RowError> send(
            TableClient table,
            ApiRequest request,
            int[] sent,
            Decoder<List<FailedRowInfo>> parser,
            CancellationToken cancellation) {
        Decoder<List<RowError>> decoder = (body, length, time) -> {
            Map<Integer, RowError> errors = new TreeMap<>();
            for (FailedRowInfo failure : parser.decode(body, length, time)) {
                int index = failure.getRowIndex();
                if (index < 0 || index >= sent.length) {
                    throw new MalformedResponseException("the response reports an error for a row that was not sent");
                }
                var error = table.client().createRowError(request, failure.getErrorCode(), failure.getErrorMessage());
                errors.put(index, new RowError(sent[index], error));
            }
            return List.copyOf(errors.values());
        };
        return table.client().send(request, decoder, cancellation);
    }
}
