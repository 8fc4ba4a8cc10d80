package io.tablestoresync.worker.app.selftest;

import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Copies edge-case points with the worker, and compares the tables through the {@link ReferenceClient}. */
record SeriesCopyChecks(SeriesTable source, SeriesTable target, WorkerDriver driver) {
    private static final int POINT_COUNT = 450;
    private static final long START_MICROS = 1_767_225_600_000_001L;
    private static final Map<TimeseriesKey, Map<String, String>> ATTRIBUTES = Map.of(
            createSeriesKey(0),
            Map.of("owner", "杭州, a\\b"),
            new TimeseriesKey("unused", "no points", Map.of("k", "v")),
            Map.of("a", "1", "b", "2"));

    void run(CheckRunner runner) {
        source.create(-1);
        source.putWhenReady(createPoint(0, 0));
        source.put(createPoints(0, POINT_COUNT, 0));
        ATTRIBUTES.forEach(source::setAttributes);
        int acceptedCount = putBorderlinePoints();
        boolean listed = source.sdk().waitUntil(this::areAttributesListed).isPresent();

        boolean copied = runner.runCheck(Assumption.SeriesFullCopy, () -> {
            driver.runFullCopy(source.name(), target.name());
            return comparePoints()
                    + " The service accepted %d of %d possibly invalid points."
                            .formatted(acceptedCount, createBorderlinePoints().size());
        });
        if (copied) {
            runner.runCheck(Assumption.SeriesAttributes, () -> compareSeries(listed));
            runner.runCheck(Assumption.SeriesStreamCopy, () -> {
                driver.runIncrementalCopy(source.name(), target.name(), () -> {
                    source.put(createPoints(POINT_COUNT / 2, POINT_COUNT * 3 / 2, 1));
                    source.put(createPoints(POINT_COUNT / 2, POINT_COUNT / 2 + 20, 2));
                });
                return comparePoints();
            });
            runner.runCheck(Assumption.SeriesRepair, () -> {
                target.put(createPoints(10, 20, 3));
                driver.runRepair(source.name(), target.name());
                return comparePoints();
            });
        }
    }

    private boolean areAttributesListed() {
        List<String> listed = source.listSeries();
        return ATTRIBUTES.entrySet().stream()
                .allMatch(series -> listed.contains(SeriesTable.encode(series.getKey(), series.getValue())));
    }

    private String comparePoints() {
        return target.requireSamePoints(source, POINT_COUNT);
    }

    private String compareSeries(boolean listed) {
        AssumptionViolation.require(listed, "Timed out waiting for the source to list its attributes.");
        // Series listings are eventually consistent.
        if (source.sdk()
                .waitUntil(() -> Set.copyOf(source.listSeries()).equals(Set.copyOf(target.listSeries())))
                .isEmpty()) {
            AssumptionViolation.requireSameElements("series", source.listSeries(), target.listSeries());
        }
        return "%d series are equal.".formatted(source.listSeries().size());
    }

    /** The service may reject these points. Any that it accepts must be copied. Returns the accepted count. */
    private int putBorderlinePoints() {
        return (int) createBorderlinePoints().stream()
                .filter(point -> ReferenceClient.captureError(() -> source.put(List.of(point)))
                        .isEmpty())
                .count();
    }

    private static List<TimeseriesRow> createBorderlinePoints() {
        Map<String, ColumnValue> one = Map.of("a", ColumnValue.fromLong(1));
        return List.of(
                createBorderlinePoint("NaN", Map.of("a", ColumnValue.fromDouble(Double.NaN))),
                createBorderlinePoint("infinity", Map.of("a", ColumnValue.fromDouble(Double.NEGATIVE_INFINITY))),
                createBorderlinePoint(
                        "empty", Map.of("a", ColumnValue.fromString(""), "b", ColumnValue.fromBinary(new byte[0]))),
                createBorderlinePoint("no fields", Map.of()),
                createBorderlinePoint("upper case", Map.of("A", ColumnValue.fromLong(1))),
                SeriesTable.createPoint(new TimeseriesKey("doubtful", "empty tag", Map.of("k", "")), START_MICROS, one),
                createBorderlinePoint("large", Map.of("a", EdgeCaseValues.createBinary(2 << 20))),
                SeriesTable.createPoint(createSeriesKey(0), 0, one));
    }

    private static TimeseriesRow createBorderlinePoint(String dataSource, Map<String, ColumnValue> fields) {
        return SeriesTable.createPoint(new TimeseriesKey("doubtful", dataSource, Map.of()), START_MICROS, fields);
    }

    private static List<TimeseriesRow> createPoints(int from, int to, int revision) {
        return IntStream.range(from, to)
                .mapToObj(index -> createPoint(index, revision))
                .toList();
    }

    /** A field's type varies between points, and a later revision omits fields of an earlier one. */
    private static TimeseriesRow createPoint(int index, int revision) {
        TimeseriesRow point = new TimeseriesRow(createSeriesKey(index % POINT_COUNT / 15), START_MICROS + index);
        for (int field = 0; field <= (index + 3 * revision) % 4; field++) {
            point.addField("f" + field, EdgeCaseValues.getValue(index / 2 + 5 * field + revision));
        }
        return point;
    }

    private static TimeseriesKey createSeriesKey(int index) {
        String text = EdgeCaseValues.getText(index);
        return new TimeseriesKey(
                index % 2 == 0 ? "cpu" : "内存",
                index % 3 == 1 ? "" : "source " + index,
                index % 5 == 4 ? Map.of() : Map.of("k", text, "K.1", "v" + index));
    }
}
