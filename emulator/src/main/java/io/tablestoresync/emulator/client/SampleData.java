package io.tablestoresync.emulator.client;

import static com.google.common.base.Preconditions.checkState;

import com.alicloud.openservices.tablestore.TimeseriesClient;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.TimeseriesTableMeta;
import com.alicloud.openservices.tablestore.model.timeseries.CreateTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.model.timeseries.PutTimeseriesDataRequest;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesMeta;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import com.alicloud.openservices.tablestore.model.timeseries.UpdateTimeseriesMetaRequest;
import com.google.common.primitives.Longs;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Fills time series tables with seeded rows, through the plain SDK. */
public final class SampleData {
    private static final int POINTS_PER_SERIES = 1_000;
    private static final int BATCH_ROWS = 200;
    private static final long FIRST_TIME_MICROS =
            Instant.parse("2026-01-01T00:00:00Z").getEpochSecond() * 1_000_000;
    private static final List<String> REGIONS = List.of("cn", "eu", "us");

    private SampleData() {}

    /** Writes {@code rowCount} rows with seed 0. */
    public static void fillTable(TimeseriesClient client, String table, long rowCount) {
        fillTable(client, table, rowCount, 0);
    }

    /** Creates the table if it is missing, writes the rows, and sets an attribute on each series. */
    public static void fillTable(TimeseriesClient client, String table, long rowCount, long seed) {
        if (!client.listTimeseriesTable().getTimeseriesTableNames().contains(table)) {
            client.createTimeseriesTable(new CreateTimeseriesTableRequest(new TimeseriesTableMeta(table)));
        }
        for (long first = 0; first < rowCount; first += BATCH_ROWS) {
            var put = new PutTimeseriesDataRequest(table);
            LongStream.range(first, Math.min(rowCount, first + BATCH_ROWS))
                    .forEach(index -> put.addRow(createRow(index, seed)));
            var response = WarmUpRetry.callWhenReady(() -> client.putTimeseriesData(put));
            checkState(response.isAllSuccess(), "table %s rejected sample rows", table);
            if (first % POINTS_PER_SERIES == 0) {
                addAttribute(client, table, first / POINTS_PER_SERIES);
            }
        }
    }

    /**
     * One sample row. A series has 1,000 points a second apart from the start of 2026, and every third series is of
     * measurement {@code memory} rather than {@code cpu}. One row in ten has a binary field besides the other four.
     */
    public static TimeseriesRow createRow(long index, long seed) {
        var random = new SplittableRandom(new SplittableRandom(seed).nextLong() + index);
        long time = FIRST_TIME_MICROS + index % POINTS_PER_SERIES * 1_000_000 + random.nextInt(1_000);
        var row = new TimeseriesRow(createSeriesKey(index / POINTS_PER_SERIES), time);
        row.addField("load", ColumnValue.fromDouble(random.nextDouble()));
        row.addField("jobs", ColumnValue.fromLong(random.nextInt(1_000)));
        row.addField("busy", ColumnValue.fromBoolean(random.nextBoolean()));
        row.addField("note", ColumnValue.fromString(Long.toHexString(random.nextLong())));
        if (index % 10 == 0) {
            row.addField("trace", ColumnValue.fromBinary(Longs.toByteArray(random.nextLong())));
        }
        return row;
    }

    private static TimeseriesKey createSeriesKey(long number) {
        var tags = Map.of(
                "region", REGIONS.get((int) (number / 2 % REGIONS.size())), "rack", "r-" + number % 40, "os", "linux");
        return new TimeseriesKey(number % 3 == 2 ? "memory" : "cpu", "host-" + number, tags);
    }

    private static void addAttribute(TimeseriesClient client, String table, long seriesNumber) {
        var meta = new TimeseriesMeta(createSeriesKey(seriesNumber));
        meta.setAttributes(Map.of("owner", "team-" + seriesNumber % 5));
        var update = new UpdateTimeseriesMetaRequest(table);
        update.setMetas(List.of(meta));
        checkState(client.updateTimeseriesMeta(update).isAllSuccess(), "table %s rejected sample attributes", table);
    }
}
