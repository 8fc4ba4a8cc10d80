package io.tablestoresync.worker.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.SyncClient;
import com.alicloud.openservices.tablestore.model.BatchWriteRowRequest;
import com.alicloud.openservices.tablestore.model.Column;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.CreateTableRequest;
import com.alicloud.openservices.tablestore.model.DescribeStreamRequest;
import com.alicloud.openservices.tablestore.model.DescribeTableRequest;
import com.alicloud.openservices.tablestore.model.GetShardIteratorRequest;
import com.alicloud.openservices.tablestore.model.GetStreamRecordRequest;
import com.alicloud.openservices.tablestore.model.GetStreamRecordResponse;
import com.alicloud.openservices.tablestore.model.ListStreamRequest;
import com.alicloud.openservices.tablestore.model.PrimaryKeyBuilder;
import com.alicloud.openservices.tablestore.model.PrimaryKeyColumn;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.alicloud.openservices.tablestore.model.RowChange;
import com.alicloud.openservices.tablestore.model.RowDeleteChange;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.StreamShard;
import com.alicloud.openservices.tablestore.model.TableMeta;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.alicloud.openservices.tablestore.model.TimeseriesTableMeta;
import com.alicloud.openservices.tablestore.model.timeseries.CreateTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.model.timeseries.PutTimeseriesDataRequest;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import io.tablestoresync.emulator.Emulator;
import io.tablestoresync.emulator.client.Comparison;
import io.tablestoresync.emulator.client.WideSampleData;
import io.tablestoresync.emulator.client.WideTableReader;
import io.tablestoresync.worker.upgrade.Scenario.Cell;
import io.tablestoresync.worker.upgrade.Scenario.Step;
import io.tablestoresync.worker.upgrade.Scenario.StoredRow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Builds and reads the tables of a {@link Scenario} through the plain SDK. A table whose name starts with {@code series}
 * is a time series table. The fixtures were captured with these keys and values, so they must not change.
 */
record ScenarioTables(Emulator emulator, SyncClient source, SyncClient target) {
    private static final long FIRST_VERSION_MILLIS = 1_700_000_000_000L;
    private static final int POINTS_PER_SERIES = 40;

    /** Does nothing if the emulator's clock has passed {@code time}. */
    void advanceClockTo(String time) {
        Duration remaining = Duration.between(emulator.now(), Instant.parse(time));
        emulator.advanceClock(remaining.isNegative() ? Duration.ZERO : remaining);
    }

    void applyStep(Step step) {
        advanceClockTo(step.time());
        SyncClient client = getClient(step.instance());
        String table = step.table();
        switch (step.action()) {
            case CREATE -> createTable(client, table);
            case PUT -> putRows(client, step);
            case DELETE ->
                writeBatch(
                        client,
                        IntStream.range(step.fromKey(), step.toKey())
                                .mapToObj(key -> new RowDeleteChange(table, WideSampleData.createKey(key)))
                                .toList());
            case SPLIT_SHARD ->
                emulator.splitShard(
                        step.instance(),
                        table,
                        emulator.listOpenShards(step.instance(), table).get(0));
        }
    }

    /**
     * The times in microseconds that the emulator assigned: the creation of the table and of its stream, and each
     * commit in the stream.
     */
    List<Long> listTimestamps(String instance, String table) {
        SyncClient client = getClient(instance);
        String streamId = client.listStream(new ListStreamRequest(table))
                .getStreams()
                .get(0)
                .getStreamId();
        SortedSet<Long> timestamps = new TreeSet<>();
        timestamps.add(Long.parseLong(streamId.substring(table.length() + 1)));
        if (!isTimeSeries(table)) {
            timestamps.add(client.describeTable(new DescribeTableRequest(table)).getCreationTime());
        }
        DescribeStreamRequest describe = new DescribeStreamRequest(streamId);
        describe.setSupportTimeseriesTable(true);
        for (StreamShard shard : client.describeStream(describe).getShards()) {
            String iterator = client.getShardIterator(new GetShardIteratorRequest(streamId, shard.getShardId()))
                    .getShardIterator();
            while (iterator != null) {
                GetStreamRecordRequest request = new GetStreamRecordRequest(iterator);
                request.setParseInTimeseriesDataFormat(isTimeSeries(table));
                GetStreamRecordResponse page = client.getStreamRecord(request);
                page.getRecords()
                        .forEach(record ->
                                timestamps.add(record.getSequenceInfo().getTimestamp()));
                iterator = page.getRecords().isEmpty() ? null : page.getNextShardIterator();
            }
        }
        return List.copyOf(timestamps);
    }

    Comparison compareTables(String table) {
        return isTimeSeries(table)
                ? Comparison.of(source.asTimeseriesClient(), table, target.asTimeseriesClient(), table)
                : Comparison.of(source, table, target, table);
    }

    /** Creates a table in the target instance, with the key columns of {@code rows}. */
    void restoreTable(String table, int maxVersions, List<StoredRow> rows) {
        TableMeta meta = new TableMeta(table);
        rows.get(0).key().keySet().forEach(name -> meta.addPrimaryKeyColumn(name, PrimaryKeyType.STRING));
        target.createTable(new CreateTableRequest(meta, new TableOptions(-1, maxVersions, Long.MAX_VALUE / 1_000_000)));
        writeBatch(target, rows.stream().map(row -> toPut(table, row)).toList());
    }

    /** Reads a table of the target instance whose key columns are strings. */
    List<StoredRow> readRows(String table) {
        List<StoredRow> rows = new ArrayList<>();
        new WideTableReader(target, table).forEachRow(row -> {
            Map<String, String> key = new LinkedHashMap<>();
            for (PrimaryKeyColumn column : row.getPrimaryKey().getPrimaryKeyColumns()) {
                key.put(column.getName(), column.getValue().asString());
            }
            List<Cell> cells = new ArrayList<>();
            for (Column column : row.getColumns()) {
                Object value = switch (column.getValue().getType()) {
                    case INTEGER -> column.getValue().asLong();
                    default -> column.getValue().asString();
                };
                cells.add(new Cell(column.getName(), column.getTimestamp(), value));
            }
            rows.add(new StoredRow(key, cells));
        });
        return rows;
    }

    private SyncClient getClient(String instance) {
        return instance.equals("source") ? source : target;
    }

    private static boolean isTimeSeries(String table) {
        return table.startsWith("series");
    }

    private static void createTable(SyncClient client, String table) {
        if (isTimeSeries(table)) {
            client.asTimeseriesClient()
                    .createTimeseriesTable(new CreateTimeseriesTableRequest(new TimeseriesTableMeta(table)));
        } else {
            client.createTable(WideSampleData.buildCreateRequest(table));
        }
    }

    private static void putRows(SyncClient client, Step step) {
        IntStream keys = IntStream.range(step.fromKey(), step.toKey());
        ColumnValue value = ColumnValue.fromLong(step.value());
        if (isTimeSeries(step.table())) {
            PutTimeseriesDataRequest request = new PutTimeseriesDataRequest(step.table());
            keys.forEach(key -> {
                TimeseriesRow point = new TimeseriesRow(
                        new TimeseriesKey("cpu", "node-" + key / POINTS_PER_SERIES, Map.of("os", "linux")), key + 1L);
                point.addField("jobs", value);
                request.addRow(point);
            });
            assertThat(client.asTimeseriesClient().putTimeseriesData(request).getFailedRows())
                    .isNullOrEmpty();
        } else {
            writeBatch(
                    client,
                    keys.mapToObj(key -> new RowPutChange(step.table(), WideSampleData.createKey(key))
                                    .addColumn("jobs", value, FIRST_VERSION_MILLIS + step.value()))
                            .toList());
        }
    }

    private static RowPutChange toPut(String table, StoredRow row) {
        PrimaryKeyBuilder key = PrimaryKeyBuilder.createPrimaryKeyBuilder();
        row.key().forEach((name, value) -> key.addPrimaryKeyColumn(name, PrimaryKeyValue.fromString(value)));
        RowPutChange put = new RowPutChange(table, key.build());
        for (Cell cell : row.cells()) {
            ColumnValue value = cell.value() instanceof Long number
                    ? ColumnValue.fromLong(number)
                    : ColumnValue.fromString((String) cell.value());
            put.addColumn(cell.name(), value, cell.version());
        }
        return put;
    }

    private static void writeBatch(SyncClient client, List<? extends RowChange> changes) {
        BatchWriteRowRequest request = new BatchWriteRowRequest();
        changes.forEach(request::addRowChange);
        assertThat(client.batchWriteRow(request).getFailedRows()).isEmpty();
    }
}
