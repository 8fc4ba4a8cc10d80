package io.tablestoresync.emulator.client;

import static com.google.common.base.Preconditions.checkState;

import com.alicloud.openservices.tablestore.SyncClient;
import com.alicloud.openservices.tablestore.model.BatchWriteRowRequest;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.CreateTableRequest;
import com.alicloud.openservices.tablestore.model.DefinedColumnType;
import com.alicloud.openservices.tablestore.model.GetRowRequest;
import com.alicloud.openservices.tablestore.model.PrimaryKey;
import com.alicloud.openservices.tablestore.model.PrimaryKeyBuilder;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.SingleRowQueryCriteria;
import com.alicloud.openservices.tablestore.model.StreamSpecification;
import com.alicloud.openservices.tablestore.model.TableMeta;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.google.common.primitives.Longs;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Fills wide tables with seeded rows, through the plain SDK. */
public final class WideSampleData {
    private static final int ROWS_PER_DEVICE = 100;
    private static final int BATCH_ROWS = 200;
    private static final int MAX_VERSIONS = 3;
    private static final long FIRST_VERSION_MILLIS =
            Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
    private static final List<String> REGIONS = List.of("cn", "eu", "us");

    private WideSampleData() {}

    /** Writes {@code rowCount} rows with seed 0. */
    public static void fillTable(SyncClient client, String table, long rowCount) {
        fillTable(client, table, rowCount, 0);
    }

    /** Creates the table if it is missing, and writes the rows. */
    public static void fillTable(SyncClient client, String table, long rowCount, long seed) {
        if (!client.listTable().getTableNames().contains(table)) {
            client.createTable(buildCreateRequest(table));
        }
        var probe = new SingleRowQueryCriteria(table, createKey(0));
        probe.setMaxVersions(1);
        WarmUpRetry.callWhenReady(() -> client.getRow(new GetRowRequest(probe)));
        for (long first = 0; first < rowCount; first += BATCH_ROWS) {
            var batch = new BatchWriteRowRequest();
            LongStream.range(first, Math.min(rowCount, first + BATCH_ROWS))
                    .forEach(index -> batch.addRowChange(createRow(table, index, seed)));
            checkState(client.batchWriteRow(batch).isAllSucceed(), "table %s rejected sample rows", table);
        }
    }

    /** Defines a table with three versions, no TTL or version age limit, a defined column and a 24-hour stream. */
    public static CreateTableRequest buildCreateRequest(String table) {
        var meta = new TableMeta(table);
        meta.addPrimaryKeyColumn("device", PrimaryKeyType.STRING);
        meta.addPrimaryKeyColumn("seq", PrimaryKeyType.INTEGER);
        meta.addDefinedColumn("region", DefinedColumnType.STRING);
        var request = new CreateTableRequest(meta, new TableOptions(-1, MAX_VERSIONS, Long.MAX_VALUE / 1_000_000));
        request.setStreamSpecification(new StreamSpecification(true, 24));
        return request;
    }

    /** Each device has 100 rows. Key order equals {@code index} order. */
    public static PrimaryKey createKey(long index) {
        String device = String.format(Locale.ROOT, "device-%07d", index / ROWS_PER_DEVICE);
        return PrimaryKeyBuilder.createPrimaryKeyBuilder()
                .addPrimaryKeyColumn("device", PrimaryKeyValue.fromString(device))
                .addPrimaryKeyColumn("seq", PrimaryKeyValue.fromLong(index % ROWS_PER_DEVICE))
                .build();
    }

    /**
     * One sample row, written a second after the one before it from the start of 2026. Its {@code load} has one to
     * three versions, and one row in ten has a binary column besides the other five.
     */
    public static RowPutChange createRow(String table, long index, long seed) {
        var random = new SplittableRandom(new SplittableRandom(seed).nextLong() + index);
        long version = FIRST_VERSION_MILLIS + index * 1_000;
        var row = new RowPutChange(table, createKey(index));
        for (int versionOffset = 0; versionOffset <= index % MAX_VERSIONS; versionOffset++) {
            row.addColumn("load", ColumnValue.fromDouble(random.nextDouble()), version + versionOffset);
        }
        row.addColumn("jobs", ColumnValue.fromLong(random.nextInt(1_000)), version);
        row.addColumn("busy", ColumnValue.fromBoolean(random.nextBoolean()), version);
        row.addColumn("note", ColumnValue.fromString(Long.toHexString(random.nextLong())), version);
        String region = REGIONS.get((int) (index / ROWS_PER_DEVICE % REGIONS.size()));
        row.addColumn("region", ColumnValue.fromString(region), version);
        if (index % 10 == 0) {
            row.addColumn("trace", ColumnValue.fromBinary(Longs.toByteArray(random.nextLong())), version);
        }
        return row;
    }
}
