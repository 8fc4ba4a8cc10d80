package io.tablestoresync.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.alicloud.openservices.tablestore.core.protocol.PlainBufferCell;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferCodedInputStream;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferInputStream;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferRow;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.flatbuffer.DataType;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.flatbuffer.FieldValues;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.flatbuffer.FlatBufferRowGroup;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.flatbuffer.FlatBufferRowInGroup;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.flatbuffer.FlatBufferRows;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.TimeseriesTableMeta;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import com.aliyun.ots.thirdparty.com.google.protobuf.Message;
import com.google.common.hash.Hashing;
import com.google.flatbuffers.FlatBufferBuilder;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WireFormatTest {
    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture();

    private final RawClient rawClient = new RawClient(fixture.emulator);

    @BeforeEach
    void createTable() {
        fixture.createTable();
    }

    @Test
    void roundTripsTagStringOfOlderSdks() throws IOException {
        assertThat(rawClient
                        .call("PutTimeseriesData", buildPutRequest(encodeLegacyRows(1), 0))
                        .statusCode())
                .isEqualTo(200);
        assertThat(fixture.readRows()).containsExactly(EmulatorFixture.createPoint(7, 0.5));

        var query = Timeseries.QueryTimeseriesMetaRequest.newBuilder()
                .setTableName("cpu")
                .build();
        var response = Timeseries.QueryTimeseriesMetaResponse.parseFrom(
                rawClient.call("QueryTimeseriesMeta", query).body());
        assertThat(response.getTimeseriesMetas(0).getTimeSeriesKey().getTags()).isEqualTo("[\"zone=a\"]");
    }

    @Test
    void rejectsOlderSdksOnCustomKeyTables() throws IOException {
        var meta = new TimeseriesTableMeta("custom");
        meta.addFieldPrimaryKey("core", PrimaryKeyType.INTEGER);
        fixture.createTable(meta);
        var scan = Timeseries.ScanTimeseriesDataRequest.newBuilder()
                .setTableName("custom")
                .build();
        assertThat(RawClient.formatError(rawClient.call("ScanTimeseriesData", scan)))
                .startsWith("400 OTSParameterInvalid The table has custom keys");
    }

    @Test
    void rejectsMalformedPuts() throws IOException {
        assertThat(sendInvalidPut(buildPutRequest(encodeLegacyRows(2), 0))).contains("exactly one row");
        assertThat(sendInvalidPut(buildPutRequest(encodeLegacyRows(1), 1))).contains("CRC32C");
        assertThat(sendInvalidPut(buildPutRequest(Arrays.copyOf(encodeLegacyRows(1), 60), 0)))
                .contains("Failed to parse the FlatBuffer");
        assertThat(fixture.readRows()).isEmpty();
    }

    @Test
    void reportsHttpLevelErrorsWithTheirCodes() throws IOException {
        byte[] oversizedBody = new byte[17 << 20];
        byte[] malformedBody = {-1};
        var get = HttpRequest.newBuilder(URI.create(fixture.emulator.getEndpoint() + "/ListTable"));
        assertThat(RawClient.formatError(RawClient.send(get, HttpResponse.BodyHandlers.ofByteArray())))
                .startsWith("405 OTSMethodNotAllowed");
        assertThat(RawClient.formatError(rawClient.call("PutRow", oversizedBody, oversizedBody)))
                .startsWith("413 OTSRequestBodyTooLarge");
        assertThat(RawClient.formatError(rawClient.call("PutRow", malformedBody, malformedBody)))
                .startsWith("400 OTSParameterInvalid Failed");
        assertThat(RawClient.formatError(rawClient.call("Nothing", malformedBody, malformedBody)))
                .startsWith("400 OTSParameterInvalid Unsupported");
    }

    @Test
    void encodesHiddenKeySuffixesAndVersions() throws IOException {
        fixture.emulator.configure(settings -> settings.fieldSuffixes("vwxyz"));
        fixture.putRows(EmulatorFixture.createPoint(7_000, 0.5));
        var scan = Timeseries.ScanTimeseriesDataRequest.newBuilder()
                .setTableName("cpu")
                .build();
        byte[] data = Timeseries.ScanTimeseriesDataResponse.parseFrom(
                        rawClient.call("ScanTimeseriesData", scan).body())
                .getData()
                .toByteArray();
        PlainBufferRow row = new PlainBufferCodedInputStream(new PlainBufferInputStream(data))
                .readRowsWithHeader()
                .get(0);

        assertThat(row.getPrimaryKey())
                .extracting(PlainBufferCell::getCellName)
                .containsExactly("_#h", "_m_name", "_data_source", "_tags", "_time");
        assertThat(row.getCells())
                .extracting(PlainBufferCell::getCellName, PlainBufferCell::getCellTimestamp)
                .containsExactly(tuple("load:x", 7L));
    }

    private String sendInvalidPut(Message request) throws IOException {
        return RawClient.formatError(rawClient.call("PutTimeseriesData", request));
    }

    private static Message buildPutRequest(byte[] rows, int crcError) {
        var put = Timeseries.PutTimeseriesDataRequest.newBuilder().setTableName("cpu");
        put.getRowsDataBuilder()
                .setType(Timeseries.RowsSerializeType.RST_FLAT_BUFFER)
                .setRowsData(ByteString.copyFrom(rows))
                .setFlatbufferCrc32C(Hashing.crc32c().hashBytes(rows).asInt() + crcError);
        return put.build();
    }

    private static byte[] encodeLegacyRows(int rowsInGroup) {
        var buffer = new FlatBufferBuilder();
        int values = FieldValues.createFieldValues(
                buffer, 0, 0, FieldValues.createDoubleValuesVector(buffer, new double[] {0.5}), 0, 0);
        int[] rows = new int[rowsInGroup];
        Arrays.fill(
                rows,
                FlatBufferRowInGroup.createFlatBufferRowInGroup(
                        buffer, buffer.createString("host"), buffer.createString("[\"zone=a\"]"), 7, values, 0, 0));
        int group = FlatBufferRowGroup.createFlatBufferRowGroup(
                buffer,
                buffer.createString("cpu"),
                FlatBufferRowGroup.createFieldNamesVector(buffer, new int[] {buffer.createString("load")}),
                FlatBufferRowGroup.createFieldTypesVector(buffer, new byte[] {DataType.DOUBLE}),
                FlatBufferRowGroup.createRowsVector(buffer, rows));
        buffer.finish(FlatBufferRows.createFlatBufferRows(
                buffer, FlatBufferRows.createRowGroupsVector(buffer, new int[] {group})));
        return buffer.sizedByteArray();
    }
}
