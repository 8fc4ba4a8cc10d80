package io.tablestoresync.emulator;

import static io.tablestoresync.emulator.ErrorAssertions.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.TimeseriesTableMeta;
import com.alicloud.openservices.tablestore.model.timeseries.DescribeTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.model.timeseries.GetTimeseriesDataRequest;
import com.alicloud.openservices.tablestore.model.timeseries.SplitTimeseriesScanTaskRequest;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.gson.JsonObject;
import io.tablestoresync.emulator.client.TableReader;
import io.tablestoresync.emulator.synthetic.DataProfile;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SyntheticTableTest {
    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture(createBuilder());

    private static Emulator.Builder createBuilder() {
        var builder = Emulator.builder();
        for (DataProfile profile : DataProfile.values()) {
            builder.addGeneratedTable("source", profile.name(), getRowCount(profile), profile)
                    .addDiscardingTable("source", profile.name() + "_sink", profile);
        }
        return builder.addGeneratedTable("source", "huge", 100_000_000, DataProfile.STANDARD)
                .addGeneratedTable("source", "both", 205, DataProfile.SHORT_SERIES)
                .addDiscardingTable("source", "both", DataProfile.STANDARD);
    }

    private static int getRowCount(DataProfile profile) {
        return Set.of(DataProfile.STANDARD, DataProfile.CUSTOM_KEYS, DataProfile.SKEWED, DataProfile.MAPPED)
                        .contains(profile)
                ? 2_050
                : 205;
    }

    @ParameterizedTest
    @EnumSource(names = "WIDE", mode = EnumSource.Mode.EXCLUDE)
    void computesSameDigestForStoredAndDiscardedCopy(DataProfile profile) {
        List<TimeseriesRow> rows = fixture.scanSplits(new SplitTimeseriesScanTaskRequest(profile.name(), 5)).stream()
                .flatMap(List::stream)
                .toList();
        TimeseriesTableMeta meta = fixture.timeseriesClient
                .describeTimeseriesTable(new DescribeTimeseriesTableRequest(profile.name()))
                .getTimeseriesTableMeta();
        meta.setTimeseriesTableName("stored");
        fixture.createTable(meta);
        writeRows("stored", rows);
        writeRows(profile.name() + "_sink", Lists.reverse(rows));

        assertThat(rows).hasSize(getRowCount(profile));
        assertThat(getDigest(profile.name()))
                .isEqualTo(getDigest("stored"))
                .isEqualTo(getDigest(profile.name() + "_sink"));
        assertThat(fixture.readRows(profile.name() + "_sink")).isEmpty();
    }

    @Test
    void derivesMappedProfileByRenameAndConstant() {
        List<TimeseriesRow> rows = fixture.readRows("STANDARD");
        for (TimeseriesRow row : rows) {
            row.addField("mean", row.getFields().remove("load"));
            row.addField("site", ColumnValue.fromString("east"));
        }

        writeRows("STANDARD_sink", rows);

        assertThat(getDigest("STANDARD_sink")).isEqualTo(getDigest("MAPPED"));
    }

    @Test
    void detectsDuplicateOrChangedRow() {
        List<TimeseriesRow> rows = fixture.readRows("both");
        writeRows("both", rows);
        JsonObject expectedDigest = getDigest("SHORT_SERIES");
        assertThat(getDigest("both")).isEqualTo(expectedDigest);
        writeRows("both", rows.subList(0, 1));
        assertThat(getDigest("both").get("rows").getAsLong()).isEqualTo(206);

        fixture.sendControlRequest("POST", "reset");
        rows.get(0).addField("jobs", ColumnValue.fromLong(-1));
        writeRows("both", rows);
        assertThat(getDigest("both").get("rows")).isEqualTo(expectedDigest.get("rows"));
        assertThat(getDigest("both").get("digest")).isNotEqualTo(expectedDigest.get("digest"));
    }

    @Test
    void generatesSameRowsInTableSpecificOrder() {
        assertThat(fixture.readRows("both"))
                .containsExactlyInAnyOrderElementsOf(fixture.readRows("SHORT_SERIES"))
                .isNotEqualTo(fixture.readRows("SHORT_SERIES"));
    }

    @Test
    void returnsSameDataFromGetMetadataAndScan() {
        var bySeries = Multimaps.index(fixture.readRows("SHORT_SERIES"), TimeseriesRow::getTimeseriesKey);
        assertThat(new TableReader(fixture.timeseriesClient, "SHORT_SERIES")
                        .readAttributes()
                        .keySet())
                .isEqualTo(bySeries.keySet());
        for (TimeseriesKey series : bySeries.keySet()) {
            List<TimeseriesRow> rows = bySeries.get(series);
            var get = new GetTimeseriesDataRequest("SHORT_SERIES");
            get.setTimeseriesKey(series);
            get.setTimeRange(rows.get(0).getTimeInUs() + 1, rows.get(4).getTimeInUs());
            get.setBackward(true);
            assertThat(fixture.readSeries(get)).isEqualTo(Lists.reverse(rows.subList(1, 4)));
        }
    }

    @Test
    void assignsNinetyPercentOfRowsToSkewedSeries() {
        assertThat(Multimaps.index(fixture.readRows("SKEWED"), TimeseriesRow::getTimeseriesKey)
                        .asMap()
                        .values())
                .extracting(Collection::size)
                .containsExactlyInAnyOrder(1_845, 205);
    }

    @Test
    void matchesRowSizesAssumedByBenchmarks() {
        var scan = Timeseries.ScanTimeseriesDataRequest.newBuilder()
                .setTableName("huge")
                .build();
        assertThat(new RawClient(fixture.emulator)
                                .call("ScanTimeseriesData", scan)
                                .body()
                                .length
                        / 5_000.0)
                .isCloseTo(337, Percentage.withPercentage(3));

        // Most puts carry the metadata time that the SDK cached from the first put of their series.
        var put = EmulatorFixture.buildPutRequest(
                "STANDARD_sink", fixture.readRows("STANDARD").subList(0, 200));
        fixture.timeseriesClient.putTimeseriesData(put);
        fixture.sendControlRequest("POST", "reset");
        fixture.timeseriesClient.putTimeseriesData(put);
        JsonObject puts = fixture.sendControlRequest("GET", "stats")
                .getAsJsonObject("operations")
                .getAsJsonObject("PutTimeseriesData");
        assertThat(puts.get("bytes").getAsLong() / 200.0).isCloseTo(404, Percentage.withPercentage(3));
    }

    @Test
    void rejectsWritesToGeneratedTable() {
        assertRejected(
                403,
                "OTSNoPermissionAccess",
                "generated",
                () -> writeRows("huge", List.of(EmulatorFixture.createPoint(1, 1))));
    }

    private void writeRows(String table, List<TimeseriesRow> rows) {
        Lists.partition(rows, 40)
                .forEach(batch ->
                        fixture.timeseriesClient.putTimeseriesData(EmulatorFixture.buildPutRequest(table, batch)));
    }

    private JsonObject getDigest(String table) {
        return fixture.sendControlRequest("GET", "tables/source/" + table);
    }
}
