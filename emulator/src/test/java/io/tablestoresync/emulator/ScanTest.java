package io.tablestoresync.emulator;

import static io.tablestoresync.emulator.EmulatorFixture.SERIES;
import static io.tablestoresync.emulator.EmulatorFixture.createPoint;
import static io.tablestoresync.emulator.ErrorAssertions.assertInvalid;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.ColumnType;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.TimeseriesTableMeta;
import com.alicloud.openservices.tablestore.model.timeseries.GetTimeseriesDataRequest;
import com.alicloud.openservices.tablestore.model.timeseries.ScanTimeseriesDataRequest;
import com.alicloud.openservices.tablestore.model.timeseries.SplitTimeseriesScanTaskRequest;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ScanTest {
    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture();

    private final ScanTimeseriesDataRequest scan = new ScanTimeseriesDataRequest("cpu");

    @BeforeEach
    void writeFivePoints() {
        fixture.createTable();
        fixture.putRows(createPoint(1, 1), createPoint(2, 2), createPoint(3, 3), createPoint(4, 4), createPoint(5, 5));
    }

    @Test
    void coversEachRowOnceWithTableSpecificSplits() {
        List<TimeseriesRow> rows = IntStream.range(0, 100)
                .mapToObj(n -> createPoint(
                        new TimeseriesKey(n < 60 ? "cpu" : "gpu", "h" + n), n, Map.of("n", ColumnValue.fromLong(n))))
                .toList();
        for (String table : List.of("one", "two")) {
            fixture.createTable(new TimeseriesTableMeta(table));
            fixture.timeseriesClient.putTimeseriesData(EmulatorFixture.buildPutRequest(table, rows));
        }
        List<List<TimeseriesRow>> splits = fixture.scanSplits(new SplitTimeseriesScanTaskRequest("one", 7));
        assertThat(splits).hasSize(7).isNotEqualTo(fixture.scanSplits(new SplitTimeseriesScanTaskRequest("two", 7)));
        assertThat(Iterables.concat(splits)).containsExactlyInAnyOrderElementsOf(rows);
        assertThat(Iterables.concat(fixture.scanSplits(new SplitTimeseriesScanTaskRequest("one", "gpu", 3))))
                .containsExactlyInAnyOrderElementsOf(rows.subList(60, 100));
        assertThat(fixture.timeseriesClient
                        .splitTimeseriesScanTask(new SplitTimeseriesScanTaskRequest("one", 999))
                        .getSplitInfos())
                .hasSize(256);
    }

    @Test
    void pagesThroughAHalfOpenTimeRange() {
        scan.setTimeRange(2, 5);
        scan.setLimit(2);
        assertThat(fixture.scanPages(scan))
                .containsExactly(List.of(createPoint(2, 2), createPoint(3, 3)), List.of(createPoint(4, 4)));
        scan.setLimit(5_001);
        assertInvalid("5000", () -> fixture.scanPages(scan));
    }

    @Test
    void omitsFieldRequestedWithDifferentType() {
        fixture.putRows(
                createPoint(SERIES, 6, Map.of("load", ColumnValue.fromLong(6), "up", ColumnValue.fromBoolean(true))));
        scan.setTimeRange(5, 7);
        scan.addFieldToGet("load", ColumnType.DOUBLE);
        scan.addFieldToGet("up", ColumnType.BOOLEAN);
        assertThat(fixture.scanPages(scan).get(0))
                .containsExactly(
                        createPoint(5, 5), createPoint(SERIES, 6, Map.of("up", ColumnValue.fromBoolean(true))));
    }

    @Test
    void returnsEmptyIntermediatePages() {
        fixture.emulator.configure(settings -> settings.pageRows(2).emptyPageEvery(2));
        assertThat(fixture.scanPages(scan)).extracting(List::size).containsExactly(2, 0, 2, 0, 1);
    }

    @Test
    void limitsPageToFourMegabytesByDefault() {
        for (int time = 1; time <= 5; time++) {
            fixture.putRows(createPoint(SERIES, time, Map.of("v", ColumnValue.fromBinary(new byte[1 << 20]))));
        }
        assertThat(fixture.scanPages(scan)).extracting(List::size).containsExactly(3, 2);
        fixture.emulator.configure(settings -> settings.pageBytes(Settings.UNLIMITED));
        assertThat(fixture.scanPages(scan)).extracting(List::size).containsExactly(5);
        fixture.emulator.configure(settings -> settings.pageBytes(1));
        assertThat(fixture.scanPages(scan)).extracting(List::size).containsExactly(1, 1, 1, 1, 1);
    }

    @Test
    void expiresTokensButNotSplits() {
        scan.setSplitInfo(fixture.timeseriesClient
                .splitTimeseriesScanTask(new SplitTimeseriesScanTaskRequest("cpu", 1))
                .getSplitInfos()
                .get(0));
        scan.setLimit(3);
        scan.setNextToken(fixture.timeseriesClient.scanTimeseriesData(scan).getNextToken());
        fixture.emulator.expireScanTokens();
        assertInvalid("token", () -> fixture.scanPages(scan));
        scan.setNextToken(null);
        assertThat(fixture.scanPages(scan)).extracting(List::size).containsExactly(3, 2);
    }

    @Test
    void getsOneSeriesInEitherDirection() {
        fixture.emulator.configure(settings -> settings.emptyPageEvery(2));
        var get = new GetTimeseriesDataRequest("cpu");
        get.setTimeseriesKey(SERIES);
        get.setTimeRange(2, 5);
        get.setLimit(2);
        assertThat(fixture.readSeries(get)).containsExactly(createPoint(2, 2), createPoint(3, 3), createPoint(4, 4));
        assertThat(fixture.emulator.getRequestCounts()).containsEntry("GetTimeseriesData", 3L);
        get.setBackward(true);
        assertThat(fixture.readSeries(get)).containsExactly(createPoint(4, 4), createPoint(3, 3), createPoint(2, 2));
        get.setTimeseriesKey(new TimeseriesKey("cpu", "unknown"));
        assertThat(fixture.readSeries(get)).isEmpty();
    }
}
