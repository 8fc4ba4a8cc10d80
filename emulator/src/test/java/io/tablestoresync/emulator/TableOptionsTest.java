package io.tablestoresync.emulator;

import static io.tablestoresync.emulator.ErrorAssertions.assertInvalid;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.core.protocol.OTSProtocolBuilder;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.CreateTableRequest;
import com.alicloud.openservices.tablestore.model.SSEDetails;
import com.alicloud.openservices.tablestore.model.SSEKeyType;
import com.alicloud.openservices.tablestore.model.SSESpecification;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.alicloud.openservices.tablestore.model.TimeseriesTableMeta;
import com.alicloud.openservices.tablestore.model.TimeseriesTableOptions;
import com.alicloud.openservices.tablestore.model.timeseries.UpdateTimeseriesTableRequest;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Retention changes and encryption. */
class TableOptionsTest {
    private static final int DAY_SECONDS = 86_400;

    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture();

    private final WideTableFixture table = new WideTableFixture(fixture, "orders");

    @Test
    void increasesTimeToLiveAndMaxVersionsOfWideTable() {
        table.createTable(new TableOptions(DAY_SECONDS, 1, WideTableFixture.MAX_DEVIATION_SECONDS));
        long nowMillis = fixture.emulator.now().toEpochMilli();
        table.writeBatch(table.newUpdate("a").put("n", ColumnValue.fromLong(1), nowMillis));

        table.updateTable(request -> request.setTableOptionsForUpdate(new TableOptions(-1, 2)));
        table.writeBatch(table.newUpdate("a").put("n", ColumnValue.fromLong(2), nowMillis + 1));
        fixture.emulator.advanceClock(Duration.ofDays(2));

        assertThat(table.getRow("a").getColumns()).hasSize(2);
        assertThat(table.describeTable().getTableOptions())
                .extracting(
                        TableOptions::getTimeToLive, TableOptions::getMaxVersions, TableOptions::getMaxTimeDeviation)
                .containsExactly(-1, 2, WideTableFixture.MAX_DEVIATION_SECONDS);
    }

    @Test
    void increasesTimeToLiveOfTimeseriesTable() {
        fixture.createTable(new TimeseriesTableMeta(EmulatorFixture.TABLE, new TimeseriesTableOptions(DAY_SECONDS)));
        fixture.putRows(EmulatorFixture.createPoint(fixture.emulator.now().toEpochMilli() * 1000, 1));
        var request = new UpdateTimeseriesTableRequest(EmulatorFixture.TABLE);
        request.setTimeseriesTableOptions(new TimeseriesTableOptions(3 * DAY_SECONDS));

        fixture.timeseriesClient.updateTimeseriesTable(request);

        fixture.emulator.advanceClock(Duration.ofDays(2));
        assertThat(fixture.readRows()).hasSize(1);
        fixture.emulator.advanceClock(Duration.ofDays(2));
        assertThat(fixture.readRows()).isEmpty();
    }

    @Test
    void describesServiceKeyWithKeyId() {
        fixture.wideClient.createTable(buildEncryptedRequest());

        SSEDetails details = table.describeTable().getSseDetails();
        assertThat(details.isEnable()).isTrue();
        assertThat(details.getKeyType()).isEqualTo(SSEKeyType.SSE_KMS_SERVICE);
        assertThat(details.getKeyId()).isNotEmpty();
    }

    @Test
    void rejectsKeyIdThatDoesNotMatchKeyType() throws IOException {
        var request = OTSProtocolBuilder.buildCreateTableRequest(buildEncryptedRequest()).toBuilder();
        var client = new RawClient(fixture.emulator);

        request.getSseSpecBuilder().setKeyId(ByteString.copyFromUtf8("key"));
        assertThat(RawClient.formatError(client.call("CreateTable", request.build())))
                .contains("400 OTSParameterInvalid", "SSE_KMS_SERVICE");
        request.getSseSpecBuilder().setKeyType(OtsInternalApi.SSEKeyType.SSE_BYOK);
        assertThat(RawClient.formatError(client.call("CreateTable", request.build())))
                .contains("400 OTSParameterInvalid", "SSE_BYOK");
    }

    @Test
    void rejectsOrIgnoresEncryptionInUnsupportedRegion() {
        fixture.sendControlRequest("POST", "settings?encryption=REJECTED");
        assertInvalid("encryption", () -> fixture.wideClient.createTable(buildEncryptedRequest()));
        assertThat(fixture.wideClient.listTable().getTableNames()).isEmpty();

        fixture.sendControlRequest("POST", "settings?encryption=IGNORED");
        fixture.wideClient.createTable(buildEncryptedRequest());
        assertThat(table.describeTable().getSseDetails().isEnable()).isFalse();
    }

    private CreateTableRequest buildEncryptedRequest() {
        CreateTableRequest request = table.buildCreateRequest(new TableOptions(-1, 1));
        request.setSseSpecification(new SSESpecification(true, SSEKeyType.SSE_KMS_SERVICE));
        return request;
    }
}
