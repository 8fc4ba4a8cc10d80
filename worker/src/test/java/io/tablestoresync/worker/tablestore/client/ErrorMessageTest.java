package io.tablestoresync.worker.tablestore.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.emulator.Emulator;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Tests that an error message describes one failure, with its error code and request ID. */
class ErrorMessageTest {
    private static final String REQUEST_ID_PATTERN = " Request ID: [-0-9a-f]{36}\\.";
    private static final Map<String, String> SECRET =
            Map.of("accessKeyId", "TestKeyId", "accessKeySecret", "TestKeySecret");

    private final Emulator emulator = Emulator.builder()
            .accessKey("TestKeyId", "TestKeySecret")
            .instance("source")
            .start();
    private final InstanceClient client = new InstanceClient(
            "east",
            new DataSourceSpec(
                    "source",
                    "cn-hangzhou",
                    null,
                    emulator.getEndpoint(),
                    null,
                    null,
                    DataSourceSpec.Credentials.ofSecret("keys"),
                    null,
                    null),
            (name, key) -> Optional.ofNullable(SECRET.get(key)),
            Duration.ofMinutes(1));

    @AfterEach
    void closeClientAndEmulator() {
        client.close();
        emulator.close();
    }

    @Test
    void includesCodeAndRequestIdForRequestError() {
        var body = OtsInternalApi.DescribeTableRequest.newBuilder()
                .setTableName("orders")
                .build();
        ApiRequest request = new ApiRequest("DescribeTable", "orders", body);

        assertThatThrownBy(() ->
                        client.send(request, OtsInternalApi.DescribeTableResponse.parser(), new CancellationToken()))
                .hasMessageContaining("DescribeTable on table orders of instance source failed with OTSObjectNotExist")
                .hasMessageMatching(".*" + REQUEST_ID_PATTERN);
    }

    @Test
    void includesCodeAndRequestIdForRowError() {
        ApiRequest request = new ApiRequest("ListTable", "", OtsInternalApi.ListTableRequest.getDefaultInstance());
        client.send(request, OtsInternalApi.ListTableResponse.parser(), new CancellationToken());

        assertThat(client.createRowError(request, "OTSServerBusy", "row data"))
                .hasMessageMatching("DataSource east: ListTable on instance source failed with OTSServerBusy\\."
                        + REQUEST_ID_PATTERN);
    }
}
