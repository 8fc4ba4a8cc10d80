package io.tablestoresync.worker.tablestore.timeseries;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.DescribeTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.DescribeTimeseriesTableResponse;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.UpdateTimeseriesTableRequest;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.tablestore.client.TableClient;
import io.tablestoresync.worker.tablestore.table.AdminClient;
import java.util.Comparator;
import java.util.Optional;

/** Table-level operations on a time series table. */
public record TimeSeriesAdminClient(TableClient table) implements AdminClient {
    /** Empty if there is no such time series table. */
    public Optional<TimeSeriesDescriptor> describe(CancellationToken cancellation) {
        var body = DescribeTimeseriesTableRequest.newBuilder().setTableName(table.getTableName());
        var request = table.createRequest("DescribeTimeseriesTable", body);
        return describe(request, DescribeTimeseriesTableResponse.parser(), cancellation)
                .map(description -> withStream(description, cancellation));
    }

    private TimeSeriesDescriptor withStream(
            DescribeTimeseriesTableResponse description, CancellationToken cancellation) {
        var request = OtsInternalApi.ListStreamRequest.newBuilder().setTableName(table.getTableName());
        var response = table.send("ListStream", request, OtsInternalApi.ListStreamResponse.parser(), cancellation);
        OtsInternalApi.Stream stream = response.getStreamsList().stream()
                .max(Comparator.comparingLong(OtsInternalApi.Stream::getCreationTime))
                .orElse(OtsInternalApi.Stream.getDefaultInstance());
        return new TimeSeriesDescriptor(description, stream.getStreamId(), stream.getCreationTime() / 1000);
    }

    TimeSeriesDescriptor create(TimeSeriesDescriptor expected, CancellationToken cancellation) {
        create("CreateTimeseriesTable", expected.toCreateRequest(), cancellation);
        return describe(cancellation).orElseThrow(this::createNameConflictFailure);
    }

    void drop(CancellationToken cancellation) {
        var request = Timeseries.DeleteTimeseriesTableRequest.newBuilder().setTableName(table.getTableName());
        drop("DeleteTimeseriesTable", request, cancellation);
    }

    void setMetadataOptions(Timeseries.TimeseriesMetaOptions options, CancellationToken cancellation) {
        update(UpdateTimeseriesTableRequest.newBuilder().setMetaOptions(options), cancellation);
    }

    void setTableOptions(Timeseries.TimeseriesTableOptions options, CancellationToken cancellation) {
        update(UpdateTimeseriesTableRequest.newBuilder().setTableOptions(options), cancellation);
    }

    private void update(UpdateTimeseriesTableRequest.Builder update, CancellationToken cancellation) {
        update.setTableName(table.getTableName());
        table.send("UpdateTimeseriesTable", update, Timeseries.UpdateTimeseriesTableResponse.parser(), cancellation);
    }
}
