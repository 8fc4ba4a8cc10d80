package io.tablestoresync.worker.app.selftest;

import static io.tablestoresync.worker.app.selftest.AssumptionViolation.require;

import com.alicloud.openservices.tablestore.TableStoreException;
import com.alicloud.openservices.tablestore.model.timeseries.ScanTimeseriesDataRequest;
import com.alicloud.openservices.tablestore.model.timeseries.SplitTimeseriesScanTaskRequest;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesScanSplitInfo;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Checks a time series table and its stream through the {@link ReferenceClient}. */
record SeriesChecks(SeriesTable table, WorkerDriver driver) {
    private static final Duration TIME_TO_LIVE = Duration.ofDays(1);
    private static final long HOUR_MICROS = 3_600_000_000L;

    void run(CheckRunner runner) {
        table.create((int) TIME_TO_LIVE.toSeconds());
        long nowMicros = System.currentTimeMillis() * 1000;
        if (!runner.runCheck(Assumption.WarmUp, () -> checkWarmUp(nowMicros))) {
            return;
        }
        Runnable streamChecks = () -> new StreamChecks(table, ChangeStream.of(table), driver).run(runner);
        runner.runGroup(Assumption.StreamRetention, Assumption.StreamSeek, streamChecks);
        runner.runCheck(Assumption.BadPoint, () -> checkInvalidPoint(nowMicros));
        runner.runCheck(Assumption.PointExpiry, () -> checkExpiry(nowMicros));
        runner.runCheck(Assumption.ScanResumes, () -> checkScanResumes(nowMicros));
        runner.runCheck(Assumption.SeriesIdentity, this::checkIdentity);
    }

    private String checkWarmUp(long nowMicros) {
        Duration elapsed = table.putWhenReady(SeriesTable.createPoint("first", nowMicros));
        return "The table accepted a write after %d s.".formatted(elapsed.toSeconds());
    }

    private String checkInvalidPoint(long nowMicros) {
        TimeseriesRow validPoint = SeriesTable.createPoint("good", nowMicros);
        TimeseriesRow invalidPoint = SeriesTable.createPoint(
                new TimeseriesKey("no spaces#", "bad", Map.of()), nowMicros, validPoint.getFields());
        return AssumptionViolation.requireRejectedAsInvalid(() -> table.put(List.of(validPoint, invalidPoint)));
    }

    private String checkExpiry(long nowMicros) {
        long expiryMicros = nowMicros - TIME_TO_LIVE.toHours() * HOUR_MICROS;
        TimeseriesRow unexpired = SeriesTable.createPoint("young", expiryMicros + HOUR_MICROS);
        TimeseriesRow expired = SeriesTable.createPoint("old", expiryMicros - HOUR_MICROS);
        table.put(List.of(unexpired));
        Optional<TableStoreException> rejection = ReferenceClient.captureError(() -> table.put(List.of(expired)));
        rejection.ifPresent(error -> require(
                ReferenceClient.classifyError(error) == ErrorKind.INVALID,
                "Writing the expired point failed with %s.".formatted(error.getErrorCode())));
        List<String> points = table.readPoints();
        require(points.contains(SeriesTable.encode(unexpired)), "The unexpired point cannot be read.");
        require(!points.contains(SeriesTable.encode(expired)), "The expired point can be read.");
        return rejection.isPresent() ? "The expired point was rejected." : "The expired point was accepted and hidden.";
    }

    private String checkScanResumes(long nowMicros) {
        ReferenceClient sdk = table.sdk();
        table.put(IntStream.range(0, 60)
                .mapToObj(index -> SeriesTable.createPoint("scan" + index % 6, nowMicros - index))
                .toList());
        var splitRequest = new SplitTimeseriesScanTaskRequest(table.name(), 4);
        var splits = sdk.callTimeSeries(client -> client.splitTimeseriesScanTask(splitRequest))
                .getSplitInfos();
        List<String> scanned = new ArrayList<>();
        for (TimeseriesScanSplitInfo split : splits) {
            var request = new ScanTimeseriesDataRequest(table.name());
            request.setSplitInfo(split);
            request.setLimit(3);
            var first = sdk.callTimeSeries(client -> client.scanTimeseriesData(request));
            first.getRows().forEach(point -> scanned.add(SeriesTable.encode(point)));
            if (first.getNextToken() != null) {
                IntFunction<List<String>> scanRemainder = limit -> {
                    request.setLimit(limit);
                    request.setNextToken(first.getNextToken());
                    return table.scan(request);
                };
                List<String> remainder = scanRemainder.apply(7);
                AssumptionViolation.requireSameElements("points after a token", remainder, scanRemainder.apply(1000));
                scanned.addAll(remainder);
            }
        }
        AssumptionViolation.requireSameElements("points", table.readPoints(), scanned);
        return "%d splits contained %d points.".formatted(splits.size(), scanned.size());
    }

    private String checkIdentity() {
        String before = ChangeStream.of(table).id();
        driver.tempTables().delete(table.name(), table.sdk());
        table.create(-1);
        require(!ChangeStream.of(table).id().equals(before), "The stream ID did not change.");
        return "The stream ID changed.";
    }
}
