package io.tablestoresync.emulator.wide;

import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.OperationType;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferCell;
import com.alicloud.openservices.tablestore.core.protocol.TunnelServiceApi.TunnelInfo;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import com.google.common.collect.Lists;
import io.tablestoresync.emulator.service.LastpointIndexOwner;
import io.tablestoresync.emulator.service.RequestContext;
import io.tablestoresync.emulator.service.ServiceException;
import io.tablestoresync.emulator.service.TableIdentity;
import io.tablestoresync.emulator.stream.ChangeStream;
import io.tablestoresync.emulator.stream.StreamId;
import io.tablestoresync.emulator.stream.StreamedTable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A wide table. Writes are serialized, so the condition check, the change and the stream record are atomic. */
public final class WideTable implements StreamedTable, LastpointIndexOwner {
    private static final int MAX_STREAM_HOURS = 168;

    private final TableIdentity identity;
    private final RowStore rows;
    private final OtsInternalApi.CreateTableRequest createRequest;
    private final List<TunnelInfo> tunnels = new CopyOnWriteArrayList<>();

    /** The key columns of each lastpoint index, by its name. */
    private final Map<String, List<OtsInternalApi.PrimaryKeySchema>> lastpointKeys = new ConcurrentSkipListMap<>();

    private volatile OtsInternalApi.StreamSpecification streamSpecification =
            OtsInternalApi.StreamSpecification.getDefaultInstance();
    private volatile OtsInternalApi.ReservedThroughput throughput;
    private volatile TableDefinition definition;
    private volatile @Nullable ChangeStream stream;
    private long lastWriteMillis;
    private long lastAutoIncrementValue;

    /** Creates a table without a stream. */
    public WideTable(TableIdentity identity, OtsInternalApi.CreateTableRequest request, RowStore rows) {
        this.identity = identity;
        this.rows = rows;
        this.definition = TableDefinition.of(request);
        this.createRequest = request;
        this.throughput = request.getReservedThroughput();
    }

    @Override
    public TableIdentity getIdentity() {
        return identity;
    }

    @Override
    public List<String> getIndexNames() {
        var secondaryNames = definition.indexes().stream().map(OtsInternalApi.IndexMeta::getName);
        return Stream.concat(secondaryNames, lastpointKeys.keySet().stream()).toList();
    }

    @Override
    public void addLastpointIndex(String name, List<String> keyNames) {
        List<OtsInternalApi.PrimaryKeySchema> key = definition.meta().getPrimaryKeyList();
        List<OtsInternalApi.PrimaryKeySchema> prefix = key.subList(0, key.size() - 1);
        require(
                !prefix.isEmpty() && keyNames.equals(Lists.transform(prefix, OtsInternalApi.PrimaryKeySchema::getName)),
                "index_primary_key_names must be the primary key of the table without its last column.");
        lastpointKeys.put(name, prefix);
    }

    @Override
    public boolean removeLastpointIndex(String name) {
        return lastpointKeys.remove(name) != null;
    }

    @Override
    public int getSlotCount() {
        return 1 + getIndexNames().size();
    }

    @Override
    public boolean hasStream() {
        return stream != null;
    }

    @Override
    public ChangeStream getStream() {
        return findStream().orElseThrow(ServiceException::noSuchStream);
    }

    @Override
    public boolean isTimeseries() {
        return false;
    }

    /** Attaches a stream, which may already contain records. */
    public void attachStream(ChangeStream newStream) {
        stream = newStream;
    }

    public WideRowDigest computeDigest(Instant now) {
        return rows.computeDigest(createView(now).expiryFilter());
    }

    /** Resets the digest if the table discards its rows. */
    public void resetDigest() {
        if (rows instanceof DiscardingRowStore discarded) {
            discarded.reset();
        }
    }

    boolean isStored() {
        return rows instanceof MemoryRowStore;
    }

    Optional<ChangeStream> findStream() {
        return Optional.ofNullable(stream);
    }

    TableDefinition getDefinition() {
        return definition;
    }

    /** The source of the properties that cannot be updated: encryption and the storage policy. */
    OtsInternalApi.CreateTableRequest getCreateRequest() {
        return createRequest;
    }

    List<TunnelInfo> getTunnels() {
        return tunnels;
    }

    Map<String, List<OtsInternalApi.PrimaryKeySchema>> getLastpointKeys() {
        return lastpointKeys;
    }

    OtsInternalApi.StreamSpecification getStreamSpecification() {
        return streamSpecification;
    }

    OtsInternalApi.ReservedThroughput getThroughput() {
        return throughput;
    }

    synchronized void updateDefinition(UnaryOperator<TableDefinition> change) {
        definition = change.apply(definition);
    }

    /** Applies the request atomically. */
    synchronized void update(OtsInternalApi.UpdateTableRequest request, RequestContext context) {
        TableDefinition updated = definition.withOptions(request.getTableOptions());
        if (request.hasStreamSpec()) {
            configureStream(request.getStreamSpec(), context);
        }
        definition = updated;
        if (request.hasReservedThroughput()) {
            throughput = throughput.toBuilder()
                    .mergeFrom(request.getReservedThroughput())
                    .build();
        }
    }

    /** Disabling a stream discards its records, and enabling one starts it with a new id. */
    synchronized void configureStream(OtsInternalApi.StreamSpecification specification, RequestContext context) {
        if (!specification.getEnableStream()) {
            stream = null;
            return;
        }
        int hours = specification.getExpirationTime();
        require(
                hours > 0 && hours <= MAX_STREAM_HOURS,
                "The expiration time of a stream must be in range: [1, 168] hours.");
        if (!hasStream()) {
            var id = new StreamId(identity.name(), context.instance().newCreationMicros(context.nowMicros()));
            attachStream(new ChangeStream(id, context.settings().initialShards(), Duration.ofHours(hours)));
        }
        require(
                getStream().getRetention(context.settings()).toHours() == hours,
                "The expiration time of an enabled stream cannot be changed.");
        streamSpecification = specification;
    }

    TableView createView(Instant now) {
        TableDefinition current = definition;
        return new TableView(current.meta().getPrimaryKeyList(), rows, row -> current.removeExpired(row, now));
    }

    /**
     * Applies changes that appear in the stream as one write.
     *
     * @param action receives a function that applies one change and returns its encoded return content
     */
    synchronized <T> T write(RequestContext context, Function<Function<RowMutation, ByteString>, T> action) {
        // Requests read the clock before taking the lock, and a later write must not get an older version.
        lastWriteMillis = Math.max(lastWriteMillis, context.now().toEpochMilli());
        List<RowRecord> records = new ArrayList<>();
        T result = action.apply(change -> applyMutation(change, records, context));
        findStream().ifPresent(enabledStream -> enabledStream.commit(List.copyOf(records), context));
        return result;
    }

    private ByteString applyMutation(RowMutation change, List<RowRecord> records, RequestContext context) {
        definition.checkMutation(change, context);
        RowKey key = change.key().hasPlaceholder()
                ? change.key().withAutoIncrementValue(nextAutoIncrementValue(context))
                : change.key();
        boolean update = change.type() == OperationType.UPDATE;
        Optional<Columns> current = update || change.isConditional()
                ? rows.get(key)
                        .flatMap(row -> definition.removeExpired(row, context.now()))
                        .map(WideRow::columns)
                : Optional.empty();
        change.checkCondition(current.orElse(null));
        Columns before = update ? current.orElse(Columns.NONE) : Columns.NONE;
        List<PlainBufferCell> edits = change.resolveEdits(before, lastWriteMillis);
        if (update && definition.options().getUpdateFullRow()) {
            edits.addAll(change.buildVersionUpdates(before, lastWriteMillis));
        }
        var after = new WideRow(
                key, before.applyEdits(edits).selectNewest(definition.options().getMaxVersions(), cell -> true));
        if (change.type() == OperationType.DELETE) {
            rows.remove(key);
        } else if (!update || current.isPresent() || !after.columns().isEmpty()) {
            rows.put(after);
        }
        if (hasStream()) {
            records.add(RowRecord.of(identity.name(), change.type(), key, edits));
        }
        return change.encodeReturnContent(after);
    }

    /** The service's auto-increment values are large and have gaps, so timestamps are used. */
    private long nextAutoIncrementValue(RequestContext context) {
        lastAutoIncrementValue = Math.max(lastAutoIncrementValue + 1, context.nowMicros());
        return lastAutoIncrementValue;
    }
}
