package io.tablestoresync.worker.tablestore.wide;

import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.applyChanges;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.buildRowPut;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.createTable;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.TunnelClient;
import com.alicloud.openservices.tablestore.model.tunnel.CreateTunnelRequest;
import com.alicloud.openservices.tablestore.model.tunnel.TunnelType;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replace must not drop a table that has tunnels, because their consumers would lose their offsets. */
@Execution(ExecutionMode.CONCURRENT)
class ReplaceTunnelTest {
    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    @BeforeEach
    void createTables() {
        wide.fillSource(1);
        createTable(wide.target, table -> {});
        applyChanges(wide.target, buildRowPut(9));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void rejectsTargetWithTunnel(boolean dryRun) {
        TunnelClient client = new TunnelClient(
                wide.environment.emulator.getEndpoint(),
                TestEnvironment.SDK_ACCESS_KEY_ID,
                TestEnvironment.SECRET,
                "target");
        try {
            client.createTunnel(new CreateTunnelRequest(TestEnvironment.TABLE, "billing", TunnelType.Stream));
        } finally {
            client.shutdown();
        }

        assertFailed(
                wide.createJob("target: {writeMode: Replace}", "dryRun: " + dryRun)
                        .run(),
                "CannotReplace",
                "tunnel billing");
        assertThat(wide.readTargetCells()).containsOnlyKeys(9L);
    }

    @Test
    void namesRamActionWhenListingIsDenied() {
        wide.environment.inject("tunnel/list", call -> Outcome.error(403, "OTSNoPermissionAccess", "Denied."));

        assertFailed(wide.createJob("target: {writeMode: Replace}").run(), "PermissionDenied", "ots:ListTunnel");
        assertThat(wide.readTargetCells()).containsOnlyKeys(9L);
    }
}
