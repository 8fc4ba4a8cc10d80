package io.tablestoresync.emulator;

import static io.tablestoresync.emulator.EmulatorFixture.SERIES;
import static io.tablestoresync.emulator.EmulatorFixture.createPoint;
import static io.tablestoresync.emulator.ErrorAssertions.assertInvalid;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.TimeseriesTableMeta;
import com.alicloud.openservices.tablestore.model.TimeseriesTableOptions;
import com.alicloud.openservices.tablestore.model.timeseries.GetTimeseriesDataRequest;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PutTest {
    private static final Map<String, ColumnValue> SINGLE_FIELD = Map.of("n", ColumnValue.fromLong(1));

    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture();

    @Test
    void preservesEdgeCaseValues() {
        fixture.createTable();
        var edgeCaseKey = new TimeseriesKey("温度", "", Map.of("a", "x,y\\\n😀", "b", " "));
        TimeseriesRow[] rows = {
            createPoint(
                    edgeCaseKey, 0, Map.of("v", ColumnValue.fromDouble(-0.0), "w", ColumnValue.fromDouble(Double.NaN))),
            createPoint(
                    edgeCaseKey,
                    1,
                    Map.of("v", ColumnValue.fromLong(Long.MIN_VALUE), "w", ColumnValue.fromBoolean(true))),
            createPoint(
                    edgeCaseKey, 2, Map.of("v", ColumnValue.fromString(""), "w", ColumnValue.fromBinary(new byte[0]))),
            createPoint(
                    SERIES,
                    2,
                    Map.of("v", ColumnValue.fromString("é😀"), "x", ColumnValue.fromBinary(new byte[2 << 20]))),
            createPoint(new TimeseriesKey("cpu", "host"), Long.MAX_VALUE - 1, SINGLE_FIELD)
        };
        fixture.putRows(rows);
        assertThat(fixture.readRows()).containsExactlyInAnyOrder(rows);
    }

    @Test
    void distinguishesAdjacentSeriesByEveryKeyPart() {
        fixture.createTable();
        TimeseriesRow[] rows = Stream.of(
                        SERIES,
                        new TimeseriesKey("cpu", "host", Map.of("zone", "b")),
                        new TimeseriesKey("cpu", "host", Map.of("area", "b")),
                        new TimeseriesKey("cpu", "node", Map.of("area", "b")),
                        new TimeseriesKey("gpu", "node", Map.of("area", "b")))
                .map(series -> createPoint(series, 1, SINGLE_FIELD))
                .toArray(TimeseriesRow[]::new);
        fixture.putRows(rows);
        assertThat(fixture.readRows()).containsExactlyInAnyOrder(rows);
    }

    @Test
    void replacesTheWholeRow() {
        fixture.createTable();
        fixture.putRows(createPoint(1, 0.5));
        fixture.putRows(createPoint(SERIES, 1, SINGLE_FIELD));
        assertThat(fixture.readRows()).containsExactly(createPoint(SERIES, 1, SINGLE_FIELD));
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 2"})
    void keepsTheFirstOrTheLastDuplicate(boolean firstWins, double expectedValue) {
        fixture.createTable();
        fixture.emulator.configure(settings -> settings.firstDuplicateWins(firstWins));
        fixture.putRows(createPoint(1, 1), createPoint(1, 2));
        assertThat(fixture.readRows()).containsExactly(createPoint(1, expectedValue));
    }

    @Test
    void enforcesRequestLimits() {
        fixture.createTable();
        var large = Map.of("v", ColumnValue.fromBinary(new byte[2 << 20]));
        assertInvalid(
                "200",
                () -> fixture.putRows(
                        IntStream.range(0, 201).mapToObj(n -> createPoint(n, n)).toArray(TimeseriesRow[]::new)));
        assertInvalid("4194304", () -> fixture.putRows(createPoint(SERIES, 1, large), createPoint(SERIES, 2, large)));
    }

    @Test
    void failsRequestForEachKindOfInvalidRow() {
        fixture.createTable();
        fixture.emulator.configure(settings -> settings.refuseNonFinite(true));
        Map<String, ColumnValue> excessFields =
                Maps.toMap(IntStream.range(0, 1025).mapToObj(n -> "f" + n).toList(), name -> ColumnValue.fromLong(1));
        Map.of(
                        "measurement",
                        createPoint(new TimeseriesKey("a b", ""), 1, SINGLE_FIELD),
                        "data source",
                        createPoint(new TimeseriesKey("cpu", "x".repeat(257)), 1, SINGLE_FIELD),
                        "tag value",
                        createPoint(new TimeseriesKey("cpu", Map.of("k", "a=b")), 1, SINGLE_FIELD),
                        "tag key",
                        createPoint(new TimeseriesKey("cpu", Map.of("é", "v")), 1, SINGLE_FIELD),
                        "512",
                        createPoint(new TimeseriesKey("cpu", Map.of("k", "v".repeat(512))), 1, SINGLE_FIELD),
                        "field name",
                        createPoint(SERIES, 1, Map.of("_time", ColumnValue.fromLong(1))),
                        "1024",
                        createPoint(SERIES, 1, excessFields),
                        "2 MB",
                        createPoint(SERIES, 1, Map.of("v", ColumnValue.fromBinary(new byte[(2 << 20) + 1]))),
                        "NaN",
                        createPoint(1, Double.POSITIVE_INFINITY))
                .forEach((reason, invalidRow) ->
                        assertInvalid(reason, () -> fixture.putRows(createPoint(9, 9), invalidRow)));
        assertThat(fixture.readRows()).isEmpty();
    }

    @Test
    void failsOnlyInvalidRowWhenConfigured() {
        fixture.createTable();
        fixture.emulator.configure(settings -> settings.badRowsFailRequest(false));
        var response = fixture.putRows(
                createPoint(1, 1), createPoint(new TimeseriesKey("a#b", ""), 2, SINGLE_FIELD), createPoint(3, 3));
        assertThat(response.getFailedRows())
                .extracting(row -> row.getIndex() + " " + row.getError().getCode())
                .containsExactly("1 OTSParameterInvalid");
        assertThat(fixture.readRows()).containsExactly(createPoint(1, 1), createPoint(3, 3));
    }

    @Test
    void hidesOrRejectsExpiredPoints() {
        fixture.createTable(new TimeseriesTableMeta("cpu", new TimeseriesTableOptions(86_400)));
        TimeseriesRow recentPoint = createPoint(fixture.emulator.now().toEpochMilli() * 1_000, 1);
        assertThat(fixture.putRows(createPoint(1, 1), recentPoint).isAllSuccess())
                .isTrue();
        assertThat(fixture.readRows()).containsExactly(recentPoint);

        fixture.emulator.advanceClock(Duration.ofHours(25));
        assertThat(fixture.readRows()).isEmpty();
        fixture.emulator.configure(settings -> settings.refuseExpiredPoints(true));
        assertInvalid("time to live", () -> fixture.putRows(recentPoint));
    }

    @Test
    void ordersAndPagesSameTimestampRowsByFieldKeys() {
        var meta = new TimeseriesTableMeta("cpu");
        List.of("zone", "_m_name", "_data_source").forEach(meta::addTimeseriesKey);
        meta.addFieldPrimaryKey("name", PrimaryKeyType.STRING);
        meta.addFieldPrimaryKey("core", PrimaryKeyType.INTEGER);
        fixture.createTable(meta);
        List<TimeseriesRow> sorted = List.of(
                createKeyedPoint("a", -1),
                createKeyedPoint("a", 2),
                createKeyedPoint("a", 10),
                createKeyedPoint("ab", -5),
                createKeyedPoint("b", 0));
        fixture.putRows(Lists.reverse(sorted).toArray(TimeseriesRow[]::new));
        fixture.emulator.configure(settings -> settings.pageRows(2));
        assertThat(fixture.readRows()).isEqualTo(sorted);

        var get = new GetTimeseriesDataRequest("cpu");
        get.setTimeseriesKey(SERIES);
        get.setTimeRange(0, 2);
        get.setBackward(true);
        assertThat(fixture.readSeries(get)).isEqualTo(Lists.reverse(sorted));
        assertInvalid("field primary key", () -> fixture.putRows(createPoint(1, 1)));
        assertInvalid(
                "timeseries key",
                () -> fixture.putRows(createPoint(new TimeseriesKey("cpu", "host"), 1, SINGLE_FIELD)));
        assertInvalid(
                "no column",
                () -> fixture.putRows(
                        createPoint(new TimeseriesKey("cpu", Map.of("zone", "a", "b", "c")), 1, SINGLE_FIELD)));
    }

    private static TimeseriesRow createKeyedPoint(String name, long core) {
        return createPoint(
                SERIES,
                1,
                Map.of(
                        "name",
                        ColumnValue.fromString(name),
                        "core",
                        ColumnValue.fromLong(core),
                        "up",
                        ColumnValue.fromBoolean(false)));
    }
}
