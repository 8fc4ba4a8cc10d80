package io.tablestoresync.emulator.synthetic;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import io.tablestoresync.emulator.point.KeySchema;
import io.tablestoresync.emulator.point.Series;
import io.tablestoresync.emulator.service.LoadWriter;
import io.tablestoresync.emulator.service.RequestContext;
import io.tablestoresync.emulator.timeseries.TimeseriesTable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;

/** Writes points to 1,000 series round-robin. A point's timestamp is its write time. */
final class PointLoadWriter implements LoadWriter {
    private static final int SERIES_COUNT = 1_000;

    /** Above the series numbers of a generated table, with a name of the same length. */
    private static final long FIRST_SERIES_NUMBER = 9_000_000;

    private final TimeseriesTable table;
    private final RowGenerator generator;
    private final List<Series> series;
    private long lastTimeMicros;

    PointLoadWriter(TimeseriesTable table) {
        String name = table.getIdentity().name();
        checkArgument(table.getDiscardingSink().isEmpty(), "%s discards its rows, so it cannot be a source", name);
        this.table = table;
        this.generator = new RowGenerator(findProfile(table.getSchema()));
        long salt = table.getIdentity().salt();
        this.series = LongStream.range(FIRST_SERIES_NUMBER, FIRST_SERIES_NUMBER + SERIES_COUNT)
                .mapToObj(RowGenerator::createSeries)
                .sorted(Comparator.comparingLong(seriesKey -> seriesKey.getSortKey(salt)))
                .toList();
    }

    /** A write has one timestamp, so it contains each series at most once. */
    @Override
    public long writeChanges(long first, long end, RequestContext context) {
        int from = (int) (first % SERIES_COUNT);
        int to = (int) Math.min(SERIES_COUNT, from + end - first);
        long time = Math.max(lastTimeMicros + 1, context.nowMicros());
        table.writeLoadRows(
                Lists.transform(series.subList(from, to), seriesKey -> generator.createRow(seriesKey, time, time)),
                context);
        lastTimeMicros = time;
        return (long) to - from;
    }

    private static DataProfile findProfile(KeySchema schema) {
        return Arrays.stream(DataProfile.values())
                .filter(profile -> KeySchema.of(profile.buildTableMeta("")).equals(schema))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "a load requires the default keys, or those of the custom-keys profile"));
    }
}
