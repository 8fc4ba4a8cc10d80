package io.tablestoresync.emulator;

import static io.tablestoresync.emulator.ErrorAssertions.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ControlEndpointTest {
    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture();

    @Test
    void countsRequestsUntilReset() {
        fixture.createTable();
        fixture.putRows(EmulatorFixture.createPoint(1, 1));
        JsonObject stats = fixture.sendControlRequest("GET", "stats");
        assertThat(stats.get("cpuSeconds").getAsDouble()).isPositive();
        assertThat(stats.getAsJsonObject("tables")
                        .getAsJsonObject("source/cpu")
                        .get("requests")
                        .getAsLong())
                .isEqualTo(2);
        fixture.sendControlRequest("POST", "reset");
        assertThat(fixture.emulator.getRequestCounts()).isEmpty();
    }

    @Test
    void addsAndClearsFaults() {
        fixture.sendControlRequest("POST", "faults?instance=target");
        fixture.sendControlRequest("POST", "faults?probability=0");
        fixture.sendControlRequest("POST", "faults?operation=ListTable&status=429&code=OTSFlowControl&count=1");
        fixture.createTable();
        assertRejected(429, "OTSFlowControl", "Injected", fixture.wideClient::listTable);
        assertThat(fixture.wideClient.listTable().getTableNames()).isEmpty();

        fixture.sendControlRequest("POST", "faults?table=cpu");
        assertRejected(503, "OTSServerBusy", "Injected", fixture::readRows);
        fixture.sendControlRequest("DELETE", "faults");
        assertThat(fixture.readRows()).isEmpty();
    }

    @Test
    void updatesSettingsAdvancesClockAndDeletesTable() {
        fixture.sendControlRequest("POST", "settings?warmUp=1h&latency=1ms&ratePerKey=100000&pageBytes=none");
        fixture.createTable();
        assertRejected(404, "OTSTableNotReady", "ready", fixture::readRows);
        fixture.sendControlRequest("POST", "clock?advance=1h");
        assertThat(fixture.putRows(EmulatorFixture.createPoint(1, 1)).isAllSuccess())
                .isTrue();
        fixture.sendControlRequest("DELETE", "tables/source/cpu");
        assertThatThrownBy(() -> fixture.sendControlRequest("GET", "tables/source/cpu"))
                .hasMessageStartingWith("404");
    }

    @Test
    void revokesAccessKey() {
        fixture.wideClient.listTable();
        fixture.sendControlRequest("DELETE", "access-keys?id=id");
        assertRejected(403, "OTSAuthFailed", "does not exist", fixture.wideClient::listTable);
    }

    @ParameterizedTest
    @CsvSource({
        "settings?latncy=1ms, 400 unknown setting",
        "settings?latency=5, 400 expected a duration",
        "settings?emptyPageEvery=1, 400 emptyPageEvery",
        "faults?operaton=GetRow, 400 unknown parameters",
        "nothing, 404 no such"
    })
    void rejectsInvalidControlRequest(String path, String error) {
        assertThatThrownBy(() -> fixture.sendControlRequest("POST", path)).hasMessageStartingWith(error);
    }
}
