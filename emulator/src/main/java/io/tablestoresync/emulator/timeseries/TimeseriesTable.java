package io.tablestoresync.emulator.timeseries;

import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.DescribeTimeseriesTableResponse;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.TimeseriesAnalyticalStore;
import com.google.common.collect.ImmutableSortedMap;
import io.tablestoresync.emulator.Settings;
import io.tablestoresync.emulator.point.KeySchema;
import io.tablestoresync.emulator.point.Row;
import io.tablestoresync.emulator.service.LastpointIndexOwner;
import io.tablestoresync.emulator.service.RequestContext;
import io.tablestoresync.emulator.service.ServiceException;
import io.tablestoresync.emulator.service.TableIdentity;
import io.tablestoresync.emulator.store.DiscardingSink;
import io.tablestoresync.emulator.store.RowDigest;
import io.tablestoresync.emulator.store.RowSink;
import io.tablestoresync.emulator.store.RowSource;
import io.tablestoresync.emulator.store.SeriesMeta;
import io.tablestoresync.emulator.stream.ChangeStream;
import io.tablestoresync.emulator.stream.StreamedTable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/** A time series table: its definition, row source and row sink. */
public final class TimeseriesTable implements StreamedTable, LastpointIndexOwner {
    private final TableIdentity identity;
    private final Timeseries.TimeseriesTableMeta declaredMeta;
    private final KeySchema schema;
    private final List<TimeseriesAnalyticalStore> analyticalStores;
    private final Set<String> lastpointIndexes = new CopyOnWriteArraySet<>();
    private final RowSource source;
    private final @Nullable RowSink sink;
    private final PointLog log;
    private volatile RetentionOptions retention;
    private RowDigest streamOnlyDigest = RowDigest.EMPTY;

    /** A table whose {@code sink} is null rejects writes. */
    public TimeseriesTable(
            TableIdentity identity,
            Timeseries.TimeseriesTableMeta declaredMeta,
            List<TimeseriesAnalyticalStore> analyticalStores,
            RowSource source,
            @Nullable RowSink sink,
            ChangeStream stream) {
        this.identity = identity;
        this.declaredMeta = declaredMeta;
        this.schema = KeySchema.of(declaredMeta);
        this.retention = RetentionOptions.DEFAULT.with(declaredMeta.getTableOptions(), declaredMeta.getMetaOptions());
        this.analyticalStores = analyticalStores;
        this.source = source;
        this.sink = sink;
        this.log = new PointLog(stream, schema, identity);
    }

    static TimeseriesTable openForReading(String name, long supportedVersion, RequestContext context) {
        TimeseriesTable table = context.getReadyTable(name, TimeseriesTable.class);
        require(
                supportedVersion >= 1 || table.schema.equals(KeySchema.DEFAULT),
                "The table has custom keys, which this version of the SDK does not support.");
        return table;
    }

    static TimeseriesTable openForWriting(String name, long supportedVersion, RequestContext context) {
        if (context.settings().warmUpError() == Settings.WarmUpError.PARAMETER_INVALID) {
            require(!context.isWarmingUp(context.getTable(name, TimeseriesTable.class)), "Invalid timeseries table.");
        }
        return openForReading(name, supportedVersion, context);
    }

    @Override
    public TableIdentity getIdentity() {
        return identity;
    }

    @Override
    public List<String> getIndexNames() {
        return List.copyOf(lastpointIndexes);
    }

    @Override
    public int getSlotCount() {
        // The service stores data and metadata in two separate tables.
        return 2 + lastpointIndexes.size() + analyticalStores.size();
    }

    @Override
    public ChangeStream getStream() {
        return log.getStream();
    }

    @Override
    public boolean hasStream() {
        return true;
    }

    @Override
    public boolean isTimeseries() {
        return true;
    }

    public PointLog getLog() {
        return log;
    }

    /** Digests the discarded rows of a discarding table, and otherwise the readable rows. */
    public synchronized RowDigest computeDigest(RequestContext context) {
        return sink instanceof DiscardingSink discardingSink
                ? discardingSink.getDigest()
                : source.computeDigest(retention.getOldestPointMicros(context.nowMicros()))
                        .plus(streamOnlyDigest);
    }

    public Optional<DiscardingSink> getDiscardingSink() {
        return sink instanceof DiscardingSink discardingSink ? Optional.of(discardingSink) : Optional.empty();
    }

    /**
     * Writes the rows of a live load. A generated table adds them to its stream and digest only.
     *
     * @param rows in series order; the list is retained, so it may compute its rows lazily to save memory
     */
    public synchronized void writeLoadRows(List<Row> rows, RequestContext context) {
        if (sink == null) {
            log.appendSorted(rows, context);
            streamOnlyDigest = streamOnlyDigest.plus(RowDigest.of(rows));
            return;
        }
        putRows(rows, context);
        var initialMeta = new SeriesMeta(ImmutableSortedMap.of(), context.nowMicros());
        for (Row row : rows) {
            sink.updateMeta(row.series(), old -> old == null ? initialMeta : old);
        }
    }

    public KeySchema getSchema() {
        return schema;
    }

    RowSource getSource() {
        return source;
    }

    /** Stores and logs atomically, so a row's last stream record equals the stored row. */
    void putRows(List<Row> rows, RequestContext context) {
        if (sink instanceof DiscardingSink discardingSink) {
            discardingSink.putRows(rows, context.nowMicros());
            return;
        }
        synchronized (this) {
            log.append(getSink().putRows(rows, context.nowMicros()), lastpointIndexes, context);
        }
    }

    RowSink getSink() {
        if (sink == null) {
            throw ServiceException.readOnlyTable();
        }
        return sink;
    }

    RetentionOptions getRetention() {
        return retention;
    }

    synchronized void updateOptions(Timeseries.TimeseriesTableOptions data, Timeseries.TimeseriesMetaOptions meta) {
        retention = retention.with(data, meta);
    }

    @Override
    public void addLastpointIndex(String name, List<String> keyNames) {
        lastpointIndexes.add(name);
    }

    @Override
    public boolean removeLastpointIndex(String name) {
        return lastpointIndexes.remove(name);
    }

    DescribeTimeseriesTableResponse describe() {
        RetentionOptions current = retention;
        var meta = declaredMeta.toBuilder().setStatus("CREATED");
        meta.getTableOptionsBuilder().setTimeToLive(current.dataTtlSeconds());
        meta.getMetaOptionsBuilder()
                .setMetaTimeToLive(current.metaTtlSeconds())
                .setAllowUpdateAttributes(current.allowsAttributes());
        var response = DescribeTimeseriesTableResponse.newBuilder()
                .setTableMeta(meta)
                .addAllAnalyticalStores(analyticalStores);
        lastpointIndexes.forEach(index -> response.addLastpointIndexesBuilder().setIndexTableName(index));
        return response.build();
    }
}
