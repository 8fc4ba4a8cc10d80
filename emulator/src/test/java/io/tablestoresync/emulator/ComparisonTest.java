package io.tablestoresync.emulator;

import static io.tablestoresync.emulator.EmulatorFixture.SERIES;
import static io.tablestoresync.emulator.EmulatorFixture.createPoint;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.TimeseriesTableMeta;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import io.tablestoresync.emulator.client.Comparison;
import io.tablestoresync.emulator.client.SampleData;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ComparisonTest {
    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture();

    @Test
    void derivesSampleDataFromSeedOnly() {
        SampleData.fillTable(fixture.timeseriesClient, "cpu", 1_100, 1);
        SampleData.fillTable(fixture.timeseriesClient, "copy", 1_100, 1);
        assertThat(compareTables()).isEqualTo(new Comparison(1_100, 0, 0, 0, 0, List.of()));
        SampleData.fillTable(fixture.timeseriesClient, "other", 1, 2);
        assertThat(fixture.readRows("other")).doesNotContainAnyElementsOf(fixture.readRows());
    }

    @Test
    void retriesFillUntilTableIsReady() {
        var remainingFailures = new AtomicInteger(2);
        fixture.emulator.injectFault(call -> call.getRowCount() > 0 && remainingFailures.getAndDecrement() > 0
                ? Outcome.error(404, "OTSTableNotReady", "wait")
                : Outcome.pass());
        SampleData.fillTable(fixture.timeseriesClient, "cpu", 3);
        assertThat(fixture.readRows()).hasSize(3);
    }

    @Test
    void findsEveryKindOfDifference() {
        fixture.createTable();
        fixture.createTable(new TimeseriesTableMeta("copy"));
        fixture.putRows(
                createPoint(1, 1),
                createPoint(2, 0.0),
                createPoint(3, 0.0),
                createPoint(4, Double.NaN),
                createPoint(5, 5));
        double otherNan = Double.longBitsToDouble(Double.doubleToRawLongBits(Double.NaN) + 1);
        fixture.timeseriesClient.putTimeseriesData(EmulatorFixture.buildPutRequest(
                "copy",
                List.of(
                        createPoint(2, -0.0),
                        createPoint(SERIES, 3, Map.of("load", ColumnValue.fromLong(0))),
                        createPoint(4, otherNan),
                        createPoint(5, 5),
                        createPoint(6, 6),
                        createPoint(7, 7))));
        fixture.setAttributes("cpu", Map.of("owner", "ann"), SERIES, new TimeseriesKey("no_points", ""));

        Comparison result = compareTables();
        assertThat(result)
                .extracting(Comparison::missing, Comparison::different, Comparison::extra, Comparison::differentSeries)
                .containsExactly(1L, 3L, 2L, 2L);
        assertThat(result.examples()).hasSize(8);
        assertThat(result.isEqual()).isFalse();
    }

    private Comparison compareTables() {
        return Comparison.of(fixture.timeseriesClient, "cpu", fixture.timeseriesClient, "copy");
    }
}
