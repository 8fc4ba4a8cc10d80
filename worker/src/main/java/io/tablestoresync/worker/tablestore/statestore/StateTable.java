package io.tablestoresync.worker.tablestore.statestore;

import static io.tablestoresync.worker.tablestore.table.AdminClient.callIgnoring;

import com.alicloud.openservices.tablestore.ClientException;
import com.alicloud.openservices.tablestore.core.ResponseContentWithMeta;
import com.alicloud.openservices.tablestore.core.protocol.OTSProtocolBuilder;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.ResponseFactory;
import com.alicloud.openservices.tablestore.model.BatchWriteRowRequest;
import com.alicloud.openservices.tablestore.model.Column;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.Condition;
import com.alicloud.openservices.tablestore.model.CreateTableRequest;
import com.alicloud.openservices.tablestore.model.GetRangeRequest;
import com.alicloud.openservices.tablestore.model.PrimaryKey;
import com.alicloud.openservices.tablestore.model.PrimaryKeyBuilder;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.alicloud.openservices.tablestore.model.RangeRowQueryCriteria;
import com.alicloud.openservices.tablestore.model.Response;
import com.alicloud.openservices.tablestore.model.Row;
import com.alicloud.openservices.tablestore.model.RowChange;
import com.alicloud.openservices.tablestore.model.RowDeleteChange;
import com.alicloud.openservices.tablestore.model.RowExistenceExpectation;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.RowUpdateChange;
import com.alicloud.openservices.tablestore.model.TableMeta;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.alicloud.openservices.tablestore.model.condition.SingleColumnValueCondition;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.MetadataSync.Listing;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.connector.ServiceTime;
import io.tablestoresync.worker.engine.state.Json;
import io.tablestoresync.worker.engine.state.LatencyEstimator;
import io.tablestoresync.worker.engine.state.StateMutation;
import io.tablestoresync.worker.engine.state.StateRow;
import io.tablestoresync.worker.engine.state.StateStore;
import io.tablestoresync.worker.tablestore.client.ApiRequest;
import io.tablestoresync.worker.tablestore.client.BatchResponse;
import io.tablestoresync.worker.tablestore.client.BatchSender.RowError;
import io.tablestoresync.worker.tablestore.client.InstanceClient;
import io.tablestoresync.worker.tablestore.client.MalformedResponseException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The wide-column table that stores the state of all runs as JSON, keyed by scope and entry. It has dedicated
 * connections and is exempt from {@code limits}, so that copy traffic cannot starve lease renewals. It does not retry.
 *
 * @param foreign whether another job may own the table; if so, a table with another primary key is treated as empty
 */
public record StateTable(TableRef ref, InstanceClient client, LatencyEstimator latency, boolean foreign)
        implements StateStore {
    /** Increment when an older release could misread a row. */
    static final long FORMAT = 1;

    private static final int MAX_BATCH_ROWS = 200;

    public StateTable(TableRef ref, InstanceClient client, boolean foreign) {
        this(ref, client, new LatencyEstimator(), foreign);
    }

    @Override
    public ServiceTime getTime() {
        return client.getServiceTime();
    }

    @Override
    public Listing readPage(Range range, boolean withDetail, CancellationToken cancellation) {
        PrimaryKey from = toPrimaryKey(range.scope(), range.from());
        Page page = readPage(from, toPrimaryKey(range.scope(), range.to()), withDetail, cancellation);
        String nextEntry = page.next() == null ? null : getKeyValue(page.next(), "entry");
        return new Listing(page.rows().stream().map(this::toStateRow).toList(), nextEntry, page.time());
    }

    @Override
    public Set<String> listScopes(String prefix, CancellationToken cancellation) {
        Set<String> scopes = new TreeSet<>();
        for (PrimaryKey from = toPrimaryKey(prefix, ""); from != null; ) {
            Page page = readPage(from, toPrimaryKey(prefix + "~", ""), false, cancellation);
            page.rows().forEach(row -> scopes.add(getKeyValue(row.getPrimaryKey(), "scope")));
            from = page.next();
        }
        return scopes;
    }

    private record Page(List<Row> rows, @Nullable PrimaryKey next, ServiceTime time) {}

    private Page readPage(PrimaryKey from, PrimaryKey to, boolean withDetail, CancellationToken cancellation) {
        RangeRowQueryCriteria criteria = new RangeRowQueryCriteria(ref.table());
        criteria.setInclusiveStartPrimaryKey(from);
        criteria.setExclusiveEndPrimaryKey(to);
        criteria.setMaxVersions(1);
        if (!withDetail) {
            criteria.addColumnsToGet(List.of("format", "revision", "value"));
        }
        ApiRequest apiRequest = new ApiRequest(
                "GetRange", ref.table(), OTSProtocolBuilder.buildGetRangeRequest(new GetRangeRequest(criteria)));
        try {
            return measureLatency(() -> client.send(apiRequest, StateTable::decodePage, cancellation));
        } catch (ServiceException e) {
            if (e.getKind() == ErrorKind.NOT_FOUND || (e.getKind() == ErrorKind.INVALID && foreign)) {
                return new Page(List.of(), null, client.getServiceTime());
            }
            throw e.getKind() == ErrorKind.INVALID
                    ? createUnusableFailure("does not have the primary key of a state table (scope, entry)")
                    : e;
        }
    }

    private <T> T measureLatency(Supplier<T> call) {
        long startNanos = System.nanoTime();
        T response = call.get();
        latency.record(System.nanoTime() - startNanos);
        return response;
    }

    @Override
    public boolean write(List<StateMutation> mutations, CancellationToken cancellation) {
        boolean allApplied = true;
        for (List<StateMutation> batch : Lists.partition(mutations, MAX_BATCH_ROWS)) {
            BatchWriteRowRequest request = new BatchWriteRowRequest();
            batch.forEach(mutation -> request.addRowChange(toRowChange(mutation)));
            ApiRequest apiRequest =
                    new ApiRequest("BatchWriteRow", ref.table(), OTSProtocolBuilder.buildBatchWriteRowRequest(request));
            var failures = measureLatency(() -> BatchResponse.send(client, apiRequest, batch.size(), cancellation));
            for (RowError failure : failures) {
                if (failure.error().getKind() != ErrorKind.CONDITION_FAILED) {
                    throw failure.error();
                }
                allApplied = false;
            }
        }
        return allApplied;
    }

    /** Returns false if the table exists. It stores row keys, so it is encrypted if the service supports that. */
    @Override
    public boolean create(CancellationToken cancellation) {
        // The error code for a region or account without encryption is undocumented.
        return callIgnoring(ErrorKind::isCallUnavailable, () -> createTable(true, cancellation))
                .orElseGet(() -> createTable(false, cancellation));
    }

    private boolean createTable(boolean encrypted, CancellationToken cancellation) {
        TableMeta meta = new TableMeta(ref.table());
        meta.addPrimaryKeyColumn("scope", PrimaryKeyType.STRING);
        meta.addPrimaryKeyColumn("entry", PrimaryKeyType.STRING);
        var request =
                OTSProtocolBuilder.buildCreateTableRequest(new CreateTableRequest(meta, new TableOptions(-1, 1)))
                        .toBuilder();
        if (encrypted) {
            request.getSseSpecBuilder().setEnable(true).setKeyType(OtsInternalApi.SSEKeyType.SSE_KMS_SERVICE);
        }
        ApiRequest apiRequest = new ApiRequest("CreateTable", ref.table(), request.build());
        var parser = OtsInternalApi.CreateTableResponse.parser();
        return callIgnoring(ErrorKind.ALREADY_EXISTS::equals, () -> client.send(apiRequest, parser, cancellation))
                .isPresent();
    }

    private static Page decodePage(byte[] body, int length, ServiceTime time) throws IOException {
        var response = OtsInternalApi.GetRangeResponse.parser().parseFrom(body, 0, length);
        try {
            var range = ResponseFactory.createGetRangeResponse(
                    new ResponseContentWithMeta(response, new Response()), response);
            return new Page(range.getRows(), range.getNextStartPrimaryKey(), time);
        } catch (ClientException | IllegalStateException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new MalformedResponseException("the row data in the response is corrupt");
        }
    }

    private StateRow<String> toStateRow(Row row) {
        Column format = row.getLatestColumn("format");
        if (format == null || !format.getValue().equals(ColumnValue.fromLong(FORMAT))) {
            throw createUnusableFailure(
                    "has rows in a format that this release cannot read; a later release may have written them");
        }
        Column detail = row.getLatestColumn("detail");
        return new StateRow<>(
                getKeyValue(row.getPrimaryKey(), "entry"),
                row.getLatestColumn("revision").getValue().asString(),
                row.getLatestColumn("value").getValue().asString(),
                detail == null ? null : detail.getValue().asString());
    }

    private RowChange toRowChange(StateMutation mutation) {
        PrimaryKey key = toPrimaryKey(mutation.scope(), mutation.entry());
        if (mutation.value() == null) {
            RowChange delete = new RowDeleteChange(ref.table(), key);
            delete.setCondition(toCondition(mutation.precondition()));
            return delete;
        }
        List<Column> columns = new ArrayList<>(List.of(
                new Column("format", ColumnValue.fromLong(FORMAT)),
                new Column("revision", ColumnValue.fromString(mutation.revision())),
                new Column("value", ColumnValue.fromString(Json.write(mutation.value())))));
        if (mutation.detail() != null) {
            columns.add(new Column("detail", ColumnValue.fromString(mutation.detail())));
        }
        // An update preserves the stored detail column if the mutation has none.
        RowChange write = mutation.precondition().revision() == null
                ? new RowPutChange(ref.table(), key).addColumns(columns)
                : new RowUpdateChange(ref.table(), key).put(columns);
        write.setCondition(toCondition(mutation.precondition()));
        return write;
    }

    private static Condition toCondition(StateMutation.Precondition precondition) {
        if (precondition.revision() == null) {
            return new Condition(
                    precondition.absent() ? RowExistenceExpectation.EXPECT_NOT_EXIST : RowExistenceExpectation.IGNORE);
        }
        Condition condition = new Condition(RowExistenceExpectation.EXPECT_EXIST);
        ColumnValue revision = ColumnValue.fromString(precondition.revision());
        var sameRevision =
                new SingleColumnValueCondition("revision", SingleColumnValueCondition.CompareOperator.EQUAL, revision);
        condition.setColumnCondition(sameRevision.setPassIfMissing(false));
        return condition;
    }

    private static PrimaryKey toPrimaryKey(String scope, String entry) {
        return PrimaryKeyBuilder.createPrimaryKeyBuilder()
                .addPrimaryKeyColumn("scope", PrimaryKeyValue.fromString(scope))
                .addPrimaryKeyColumn("entry", PrimaryKeyValue.fromString(entry))
                .build();
    }

    private static String getKeyValue(PrimaryKey key, String column) {
        return key.getPrimaryKeyColumn(column).getValue().asString();
    }

    private RunFailure createUnusableFailure(String problem) {
        return new RunFailure(
                Reason.StateUnusable, "Table %s %s. Set spec.state to another table.".formatted(ref, problem));
    }
}
