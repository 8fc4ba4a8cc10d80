package io.tablestoresync.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.core.protocol.OTSProtocolBuilder;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.PutRowRequest;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Wire behaviour that the vendor's Node.js SDK requires and the Java SDK does not. */
class NodeSdkWireTest {
    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture();

    private final WideTableFixture table = new WideTableFixture(fixture, "orders");
    private final RawClient client = new RawClient(fixture.emulator);

    @BeforeEach
    void createTable() {
        table.createTable(new TableOptions(-1, 1));
    }

    @Test
    void returnsActiveTableStatusInField4() throws IOException {
        var request = OtsInternalApi.DescribeTableRequest.newBuilder()
                .setTableName("orders")
                .build();

        var response = OtsInternalApi.DescribeTableResponse.parseFrom(
                client.call("DescribeTable", request).body());

        assertThat(response.getUnknownFields().getField(4).getVarintList()).containsExactly(1L);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 40})
    void acceptsZeroPaddingAfterRow(int paddingBytes) {
        assertThat(client.call("PutRow", buildPutRequest(ByteString.copyFrom(new byte[paddingBytes])))
                        .statusCode())
                .isEqualTo(200);
        assertThat(table.getRow("a").getLatestColumn("n").getValue().asLong()).isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\1", "\0\1", "\0\0\0x"})
    void rejectsOtherBytesAfterRow(String suffix) throws IOException {
        assertThat(RawClient.formatError(client.call("PutRow", buildPutRequest(ByteString.copyFromUtf8(suffix)))))
                .startsWith("400 OTSParameterInvalid");
        assertThat(table.readRows()).isEmpty();
    }

    private OtsInternalApi.PutRowRequest buildPutRequest(ByteString rowSuffix) {
        var request = OTSProtocolBuilder.buildPutRowRequest(
                new PutRowRequest(table.newPut("a").addColumn("n", ColumnValue.fromLong(7))));
        return request.toBuilder().setRow(request.getRow().concat(rowSuffix)).build();
    }
}
