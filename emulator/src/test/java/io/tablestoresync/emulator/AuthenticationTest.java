package io.tablestoresync.emulator;

import static io.tablestoresync.emulator.ErrorAssertions.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.core.auth.DefaultCredentials;
import com.alicloud.openservices.tablestore.core.auth.ServiceCredentials;
import com.alicloud.openservices.tablestore.core.auth.V4Credentials;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AuthenticationTest {
    private static final ServiceCredentials KEY = new DefaultCredentials("id", "secret");

    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture(Emulator.builder().accessKey("other", "key"));

    @RegisterExtension
    final EmulatorFixture skewedFixture =
            new EmulatorFixture(Emulator.builder().clock(Clock.offset(Clock.systemUTC(), Duration.ofMinutes(16))));

    @Test
    void acceptsV2AndV4SignaturesAndSignsResponses() {
        fixture.createTable();
        assertThat(listTables("SOURCE", new DefaultCredentials("other", "key", "token")))
                .containsExactly("cpu");
        assertThat(listTables("source", V4Credentials.createByServiceCredentials(KEY, "cn-hangzhou")))
                .containsExactly("cpu");
        assertThat(listTables("target", KEY)).isEmpty();
    }

    @Test
    void distinguishesAuthFailuresByMessageOnly() {
        var wrongCredentials = new DefaultCredentials("id", "wrong");
        assertRejected(403, "OTSAuthFailed", "The instance is not found.", () -> listTables("nowhere", KEY));
        assertRejected(
                403,
                "OTSAuthFailed",
                "The AccessKeyID does not exist.",
                () -> listTables("source", new DefaultCredentials("nobody", "secret")));
        assertRejected(403, "OTSAuthFailed", "Signature mismatch.", () -> listTables("source", wrongCredentials));
        assertRejected(
                403,
                "OTSAuthFailed",
                "Signature mismatch.",
                () -> listTables("source", V4Credentials.createByServiceCredentials(wrongCredentials, "cn-hangzhou")));
        assertRejected(
                403,
                "OTSAuthFailed",
                "Mismatch between system time and x-ots-date",
                skewedFixture.timeseriesClient::listTimeseriesTable);
        assertThat(fixture.emulator.getRequestCounts()).isEmpty();
    }

    @Test
    void rejectsBodyWithMd5Mismatch() throws IOException {
        var response = new RawClient(fixture.emulator).call("ListTable", new byte[0], new byte[] {8, 1});
        assertThat(RawClient.formatError(response)).startsWith("403 OTSAuthFailed Mismatch between MD5");
    }

    @Test
    void usesAdvancedClockForResponseDateOnly() {
        fixture.emulator.advanceClock(Duration.ofDays(30));
        Instant before = fixture.emulator.now().truncatedTo(ChronoUnit.MICROS);
        var response =
                new RawClient(fixture.emulator).call("ListTable", OtsInternalApi.ListTableRequest.getDefaultInstance());
        assertThat(response.statusCode()).isEqualTo(200);
        assertThat(Instant.parse(response.headers().firstValue("x-ots-date").orElseThrow()))
                .isBetween(before, fixture.emulator.now())
                .isAfter(Instant.now().plus(Duration.ofDays(29)));
        assertThat(response.headers().firstValue("x-ots-requestid").orElseThrow())
                .hasSize(36);
    }

    @Test
    void inflatesCompressedRequests() {
        fixture.createTable();
        fixture.connect("source", KEY, configuration -> configuration.setEnableRequestCompression(true))
                .asTimeseriesClient()
                .putTimeseriesData(EmulatorFixture.buildPutRequest("cpu", List.of(EmulatorFixture.createPoint(1, 1))));
        assertThat(fixture.readRows()).containsExactly(EmulatorFixture.createPoint(1, 1));
    }

    private List<String> listTables(String instance, ServiceCredentials credentials) {
        return fixture.connect(instance, credentials, configuration -> {})
                .asTimeseriesClient()
                .listTimeseriesTable()
                .getTimeseriesTableNames();
    }
}
