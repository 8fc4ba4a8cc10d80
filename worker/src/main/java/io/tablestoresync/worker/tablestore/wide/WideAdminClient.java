package io.tablestoresync.worker.tablestore.wide;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.DescribeTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.DescribeTableResponse;
import com.alicloud.openservices.tablestore.core.protocol.Search;
import com.alicloud.openservices.tablestore.core.protocol.TunnelServiceApi.ListTunnelRequest;
import com.alicloud.openservices.tablestore.core.protocol.TunnelServiceApi.ListTunnelResponse;
import com.alicloud.openservices.tablestore.core.protocol.TunnelServiceApi.TunnelInfo;
import com.google.common.collect.Lists;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.tablestore.client.ApiRequest;
import io.tablestoresync.worker.tablestore.client.InstanceClient.Decoder;
import io.tablestoresync.worker.tablestore.client.TableClient;
import io.tablestoresync.worker.tablestore.table.AdminClient;
import java.util.List;
import java.util.Optional;

/** Table-level operations on a wide table. */
public record WideAdminClient(TableClient table) implements AdminClient {
    private static final long MEBIBYTE = 1 << 20;

    /** A split costs several requests, so it should contain several pages. */
    private static final long MIN_SPLIT_MEBIBYTES = 8;

    private static final int MAX_SPLIT_POINTS = 4000;

    /** Empty if there is no such wide table. */
    public Optional<WideDescriptor> describe(CancellationToken cancellation) {
        return describe(createDescribeRequest(), DescribeTableResponse.parser(), cancellation)
                .map(WideDescriptor::new);
    }

    /** Also describes a table that {@link #describe} rejects. Only names in the result are reliable. */
    public Optional<WideDescriptor> describeUnvalidated(CancellationToken cancellation) {
        return describeUnvalidated(createDescribeRequest(), DescribeTableResponse.parser(), cancellation)
                .map(WideDescriptor::new);
    }

    WideDescriptor create(WideDescriptor expected, CancellationToken cancellation) {
        create("CreateTable", expected.toCreateRequest(), cancellation);
        return describe(cancellation).orElseThrow(this::createNameConflictFailure);
    }

    /** The documentation requires dropping indexes first, but the SDK's tests do not, so that is only a fallback. */
    void drop(CancellationToken cancellation) {
        var request = OtsInternalApi.DeleteTableRequest.newBuilder().setTableName(table.getTableName());
        try {
            drop("DeleteTable", request, cancellation);
        } catch (ServiceException e) {
            if (e.getKind() != ErrorKind.INVALID) {
                throw e;
            }
            var dropIndex = OtsInternalApi.DropIndexRequest.newBuilder().setMainTableName(table.getTableName());
            for (String index : listIndexNames(cancellation)) {
                drop("DropIndex", dropIndex.setIndexName(index), cancellation);
            }
            drop("DeleteTable", request, cancellation);
        }
    }

    /** The service builds the index asynchronously from the existing rows. */
    void createIndex(OtsInternalApi.IndexMeta index, CancellationToken cancellation) {
        var request = OtsInternalApi.CreateIndexRequest.newBuilder()
                .setMainTableName(table.getTableName())
                .setIndexMeta(index)
                .setIncludeBaseData(true);
        create("CreateIndex", request, cancellation);
        if (!listIndexNames(cancellation).contains(index.getName())) {
            throw new RunFailure(
                    Reason.RequestRefused,
                    "The rows were copied to %s, but its index %s cannot be created: that name is taken. Free it, and set a new rerun value."
                            .formatted(table.ref(), index.getName()));
        }
    }

    void updateRetention(OtsInternalApi.TableOptions options, CancellationToken cancellation) {
        var request = OtsInternalApi.UpdateTableRequest.newBuilder().setTableName(table.getTableName());
        request.getTableOptionsBuilder()
                .setTimeToLive(options.getTimeToLive())
                .setMaxVersions(options.getMaxVersions());
        table.send("UpdateTable", request, OtsInternalApi.UpdateTableResponse.parser(), cancellation);
    }

    List<String> listSearchIndexes(CancellationToken cancellation) {
        var request = Search.ListSearchIndexRequest.newBuilder().setTableName(table.getTableName());
        var response = table.send("ListSearchIndex", request, Search.ListSearchIndexResponse.parser(), cancellation);
        return Lists.transform(response.getIndicesList(), Search.IndexInfo::getIndexName);
    }

    /** DescribeTable omits tunnels, and DeleteTable deletes them. */
    List<String> listTunnels(CancellationToken cancellation) {
        var request = ListTunnelRequest.newBuilder().setTableName(table.getTableName());
        try {
            var response = table.send("tunnel/list", request, ListTunnelResponse.parser(), cancellation);
            return Lists.transform(response.getTunnelsList(), TunnelInfo::getTunnelName);
        } catch (ServiceException e) {
            if (e.getKind() != ErrorKind.DENIED) {
                throw e;
            }
            // The default message would derive the RAM action from the request path.
            TableRef ref = table.ref();
            throw new RunFailure(
                    Reason.PermissionDenied,
                    "DataSource %s: Replace must check that table %s has no tunnels. Grant the access key ots:ListTunnel on instance %s in RAM."
                            .formatted(ref.dataSource(), ref.table(), ref.instance()));
        }
    }

    /** Key prefixes that divide the table evenly. Truncation at the limit is undocumented, so it is avoided. */
    List<WideRow> computeSplitPoints(CancellationToken cancellation) {
        var request = OtsInternalApi.ComputeSplitPointsBySizeRequest.newBuilder()
                .setTableName(table.getTableName())
                .setSplitSizeUnitInByte(MEBIBYTE)
                .setSplitPointLimit(MAX_SPLIT_POINTS);
        Decoder<List<WideRow>> decoder = (body, length, time) -> {
            var response =
                    OtsInternalApi.ComputeSplitPointsBySizeResponse.parser().parseFrom(body, 0, length);
            return response.getSplitPointsList().stream()
                    .map(RowParser::parseSingle)
                    .toList();
        };
        for (long sizeMebibytes = MIN_SPLIT_MEBIBYTES; ; sizeMebibytes *= 8) {

            ApiRequest apiRequest =
                    table.createRequest("ComputeSplitPointsBySize", request.setSplitSize(sizeMebibytes));
            List<WideRow> points = table.send(apiRequest, decoder, cancellation);
            if (points.size() < MAX_SPLIT_POINTS || sizeMebibytes > MEBIBYTE) {
                return points;
            }
        }
    }

    private List<String> listIndexNames(CancellationToken cancellation) {
        return describe(cancellation).map(WideDescriptor::indexNames).orElse(List.of());
    }

    private ApiRequest createDescribeRequest() {
        var body = DescribeTableRequest.newBuilder().setTableName(table.getTableName());
        return table.createRequest("DescribeTable", body);
    }
}
