package io.tablestoresync.emulator;

import static io.tablestoresync.emulator.ErrorAssertions.assertInvalid;
import static io.tablestoresync.emulator.ErrorAssertions.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.ListStreamRequest;
import com.alicloud.openservices.tablestore.model.TimeseriesMetaOptions;
import com.alicloud.openservices.tablestore.model.TimeseriesTableMeta;
import com.alicloud.openservices.tablestore.model.TimeseriesTableOptions;
import com.alicloud.openservices.tablestore.model.timeseries.CreateTimeseriesLastpointIndexRequest;
import com.alicloud.openservices.tablestore.model.timeseries.CreateTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.model.timeseries.DeleteTimeseriesLastpointIndexRequest;
import com.alicloud.openservices.tablestore.model.timeseries.DeleteTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.model.timeseries.DescribeTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.model.timeseries.DescribeTimeseriesTableResponse;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesAnalyticalStore;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesLastpointIndex;
import com.alicloud.openservices.tablestore.model.timeseries.UpdateTimeseriesTableRequest;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeseriesTableTest {
    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture();

    @Test
    void describesTheDefaults() {
        fixture.createTable();
        TimeseriesTableMeta meta = describeTable().getTimeseriesTableMeta();
        assertThat(meta.getStatus()).isEqualTo("CREATED");
        assertThat(meta.getTimeseriesTableOptions().getTimeToLive()).isEqualTo(-1);
        assertThat(meta.getTimeseriesMetaOptions().getMetaTimeToLive()).isEqualTo(-1);
        assertThat(meta.getTimeseriesMetaOptions().getAllowUpdateAttributes()).isTrue();
        assertThat(describeTable().getAnalyticalStores()).isNullOrEmpty();
    }

    @Test
    void recordsTheAnalyticalStoreAndLastpointIndexes() {
        var request = new CreateTimeseriesTableRequest(new TimeseriesTableMeta("cpu"));
        request.setEnableAnalyticalStore(true);
        request.addLastpointIndex(new CreateTimeseriesTableRequest.LastpointIndex("first"));
        fixture.timeseriesClient.createTimeseriesTable(request);
        fixture.timeseriesClient.createTimeseriesLastpointIndex(
                new CreateTimeseriesLastpointIndexRequest("cpu", "second", true));
        assertThat(describeTable().getLastpointIndexes())
                .extracting(TimeseriesLastpointIndex::getLastpointIndexName)
                .containsExactly("first", "second");
        assertThat(describeTable().getAnalyticalStores())
                .extracting(TimeseriesAnalyticalStore::getAnalyticalStoreName)
                .containsExactly("default_analytical_store");

        fixture.timeseriesClient.deleteTimeseriesLastpointIndex(
                new DeleteTimeseriesLastpointIndexRequest("cpu", "first"));
        assertThat(describeTable().getLastpointIndexes()).hasSize(1);
        assertRejected(
                409, "OTSObjectAlreadyExist", "exists", () -> fixture.createTable(new TimeseriesTableMeta("second")));
    }

    @Test
    void enforcesNamesAndTheQuota() {
        assertInvalid("name", () -> fixture.createTable(new TimeseriesTableMeta("1cpu")));
        assertRejected(404, "OTSObjectNotExist", "exist", this::describeTable);
        IntStream.range(0, 32).forEach(n -> fixture.createTable(new TimeseriesTableMeta("t" + n)));
        assertRejected(403, "OTSQuotaExhausted", "quota", fixture::createTable);
    }

    @Test
    void enforcesDataAndMetaTtlConstraints() {
        fixture.createTable();
        assertInvalid("86400", () -> updateOptions(new TimeseriesTableOptions(86_399), null));
        assertInvalid("before the data", () -> updateOptions(null, createMetaOptions(604_800, false)));
        updateOptions(new TimeseriesTableOptions(86_400), null);
        assertInvalid("604800", () -> updateOptions(null, createMetaOptions(604_799, false)));
        assertInvalid("attributes", () -> updateOptions(null, createMetaOptions(604_800, true)));
        assertInvalid(
                "either", () -> updateOptions(new TimeseriesTableOptions(86_400), createMetaOptions(604_800, false)));
        updateOptions(null, createMetaOptions(604_800, false));
        assertThat(describeTable()
                        .getTimeseriesTableMeta()
                        .getTimeseriesMetaOptions()
                        .getMetaTimeToLive())
                .isEqualTo(604_800);
        assertInvalid("attributes", () -> fixture.setAttributes("cpu", Map.of("a", "b"), EmulatorFixture.SERIES));
        assertThat(fixture.setAttributes("cpu", Map.of(), EmulatorFixture.SERIES)
                        .isAllSuccess())
                .isTrue();
    }

    @Test
    void assignsNewStreamToRecreatedTable() {
        fixture.createTable();
        var first = fixture.wideClient
                .listStream(new ListStreamRequest("cpu"))
                .getStreams()
                .get(0);
        fixture.timeseriesClient.deleteTimeseriesTable(new DeleteTimeseriesTableRequest("cpu"));
        assertThat(fixture.wideClient.listStream(new ListStreamRequest()).getStreams())
                .isEmpty();
        fixture.createTable();
        var second = fixture.wideClient
                .listStream(new ListStreamRequest("cpu"))
                .getStreams()
                .get(0);
        assertThat(second.getStreamId()).isNotEqualTo(first.getStreamId());
        assertThat(second.getCreationTime()).isGreaterThan(first.getCreationTime());
    }

    @ParameterizedTest
    @CsvSource({
        "TABLE_NOT_READY, 404, OTSTableNotReady",
        "OBJECT_NOT_EXIST, 404, OTSObjectNotExist",
        "PARTITION_UNAVAILABLE, 503, OTSPartitionUnavailable",
        "PARAMETER_INVALID, 400, OTSParameterInvalid"
    })
    void rejectsWritesDuringWarmUp(Settings.WarmUpError error, int status, String code) {
        fixture.emulator.configure(
                settings -> settings.warmUp(Duration.ofHours(1)).warmUpError(error));
        fixture.createTable();
        assertThat(describeTable().getTimeseriesTableMeta().getStatus()).isEqualTo("CREATED");
        assertRejected(status, code, "", () -> fixture.putRows(EmulatorFixture.createPoint(1, 1)));
        fixture.emulator.advanceClock(Duration.ofHours(1));
        assertThat(fixture.putRows(EmulatorFixture.createPoint(1, 1)).isAllSuccess())
                .isTrue();
    }

    private DescribeTimeseriesTableResponse describeTable() {
        return fixture.timeseriesClient.describeTimeseriesTable(new DescribeTimeseriesTableRequest("cpu"));
    }

    private void updateOptions(TimeseriesTableOptions data, TimeseriesMetaOptions meta) {
        var request = new UpdateTimeseriesTableRequest("cpu");
        if (data != null) {
            request.setTimeseriesTableOptions(data);
        }
        if (meta != null) {
            request.setTimeseriesMetaOptions(meta);
        }
        fixture.timeseriesClient.updateTimeseriesTable(request);
    }

    private static TimeseriesMetaOptions createMetaOptions(int ttl, boolean allowAttributes) {
        var options = new TimeseriesMetaOptions();
        options.setMetaTimeToLive(ttl);
        options.setAllowUpdateAttributes(allowAttributes);
        return options;
    }
}
