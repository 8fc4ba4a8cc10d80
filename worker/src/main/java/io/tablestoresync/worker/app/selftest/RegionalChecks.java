package io.tablestoresync.worker.app.selftest;

import static io.tablestoresync.worker.app.selftest.EdgeCaseValues.getText;

import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.TimeseriesTableMeta;
import com.alicloud.openservices.tablestore.model.timeseries.CreateTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.model.timeseries.DescribeTimeseriesTableResponse;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import io.tablestoresync.worker.app.selftest.CheckRunner.UnsupportedFeature;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Copies time series tables with features that are available only in some regions. */
record RegionalChecks(SeriesTable source, SeriesTable target, WorkerDriver driver) {
    private static final int POINT_COUNT = 60;
    private static final long START_MICROS = 1_767_225_600_000_001L;
    private static final List<String> SERIES_KEYS = List.of("_m_name", "region", "_tags");

    String checkCustomKeys() {
        TimeseriesTableMeta meta = new TimeseriesTableMeta(source.name());
        SERIES_KEYS.forEach(meta::addTimeseriesKey);
        meta.addFieldPrimaryKey("core", PrimaryKeyType.INTEGER);
        meta.addFieldPrimaryKey("state", PrimaryKeyType.STRING);
        Predicate<TimeseriesTableMeta> hasKeys = actual -> SERIES_KEYS.equals(actual.getTimeseriesKeys())
                && meta.getFieldPrimaryKeys().equals(actual.getFieldPrimaryKeys());
        // 6 points have the same series and timestamp, and differ only in their field primary keys.
        return checkCopy(
                new CreateTimeseriesTableRequest(meta), table -> hasKeys.test(table.getTimeseriesTableMeta()), 6);
    }

    String checkLastpointIndex() {
        var request = new CreateTimeseriesTableRequest(new TimeseriesTableMeta(source.name()));
        request.addLastpointIndex(new CreateTimeseriesTableRequest.LastpointIndex(source.name() + "_index"));
        Predicate<DescribeTimeseriesTableResponse> hasIndex = table -> table.getLastpointIndexes() != null
                && table.getLastpointIndexes().size() == 1;
        return checkCopy(request, hasIndex, 1);
    }

    private String checkCopy(
            CreateTimeseriesTableRequest definition,
            Predicate<DescribeTimeseriesTableResponse> hasFeature,
            int pointsPerTime) {
        createSource(definition);
        // A service without the feature ignores the unknown request fields.
        if (!hasFeature.test(source.describe())) {
            throw new UnsupportedFeature("The table was created without the feature.");
        }
        List<TimeseriesRow> first = createPoints(0, POINT_COUNT, pointsPerTime, 0);
        source.putWhenReady(first.get(0));
        source.put(first);
        driver.runFullCopy(source.name(), target.name());
        AssumptionViolation.require(hasFeature.test(target.describe()), "The target was created without the feature.");
        target.requireSamePoints(source, POINT_COUNT);

        List<TimeseriesRow> changes = createPoints(POINT_COUNT / 2, POINT_COUNT * 2, pointsPerTime, 1);
        driver.runIncrementalCopy(source.name(), target.name(), () -> source.put(changes));
        target.requireSamePoints(source, POINT_COUNT * 2);

        target.put(createPoints(0, 4, pointsPerTime, 2));
        driver.runRepair(source.name(), target.name());
        return target.requireSamePoints(source, POINT_COUNT * 2);
    }

    private void createSource(CreateTimeseriesTableRequest definition) {
        ReferenceClient.captureError(() -> source.create(definition)).ifPresent(error -> {
            if (ReferenceClient.classifyError(error) == ErrorKind.INVALID
                    || error.getErrorCode().startsWith("OTSUnsupport")) {
                throw new UnsupportedFeature(
                        "Creating the table was rejected with %s.".formatted(error.getErrorCode()));
            }
            throw error;
        });
    }

    private static List<TimeseriesRow> createPoints(int from, int to, int pointsPerTime, int revision) {
        return IntStream.range(from, to)
                .mapToObj(index -> SeriesTable.createPoint(
                        new TimeseriesKey("cpu", "", Map.of("region", "r" + index / 30, "k", getText(index / 12))),
                        START_MICROS + index / pointsPerTime,
                        Map.of(
                                "core", ColumnValue.fromLong(index % 3 - 1),
                                "state", ColumnValue.fromString(getText(index % 2 + 7)),
                                "value", EdgeCaseValues.getValue(index + revision))))
                .toList();
    }
}
