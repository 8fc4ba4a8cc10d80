package io.tablestoresync.worker.app.selftest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alicloud.openservices.tablestore.ClientException;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.emulator.Emulator;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.ram.Permissions;
import io.tablestoresync.emulator.ram.Policy;
import io.tablestoresync.worker.app.selftest.SelftestReport.Result;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.fixture.Policies;
import io.tablestoresync.worker.fixture.SelfSignedCertificate;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.tablestore.client.CredentialsProvider;
import io.tablestoresync.worker.tablestore.client.SecretProvider;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class SelftestTest {
    private static final SelftestTimeouts LONG_TIMEOUTS =
            new SelftestTimeouts(Timings.LONG_LEASES, Duration.ofMinutes(1), Duration.ofMillis(20));

    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment();

    private final CancellationToken cancellation = new CancellationToken();

    @Test
    void passesOnEmulatorWithinDocumentedPolicy() {
        environment.fillSource(20);
        environment.emulator.configure(settings ->
                settings.emptyPageEvery(5).seekSteps(2).initialShards(2).shardsPerPage(1));
        Policy policy = Policies.loadPolicy("selftest", "source", "");
        Permissions permissions = new Permissions(List.of(policy));
        environment.inject(permissions);

        SelftestReport report = runSelftest(TestEnvironment.SECRET, LONG_TIMEOUTS);

        assertThat(report.isSuccessful())
                .as(String.join("\n", report.formatLines()))
                .isTrue();
        assertThat(filterByOutcome(SelftestReport.Outcome.Held, report)).containsExactly(Assumption.values());
        assertThat(permissions.getDeniedCalls()).as("the connection probe").containsOnly("ListTable on source/");
        assertThat(permissions.getUsedGrants()).containsExactlyInAnyOrderElementsOf(policy.grants());
        assertThat(listSourceTables()).containsExactly(TestEnvironment.TABLE);
    }

    @Test
    void reportsSlowStreamAndLostRowsAndContinues() {
        environment.emulator.configure(settings -> settings.streamDelay(Duration.ofHours(1)));
        environment.inject(call ->
                call.getTable().endsWith("_target") && call.getOperation().matches("Put.*|BatchWriteRow")
                        ? Outcome.dropRows(Set.of(0))
                        : Outcome.pass());

        SelftestReport report = runSelftest(
                TestEnvironment.SECRET,
                new SelftestTimeouts(Timings.LONG_LEASES, Duration.ofMillis(200), LONG_TIMEOUTS.settleTime()));

        assertThat(filterByOutcome(SelftestReport.Outcome.Broken, report))
                .containsExactly(
                        Assumption.StreamDelay,
                        Assumption.SeriesFullCopy,
                        Assumption.CustomKeys,
                        Assumption.LastpointIndex,
                        Assumption.WideFullCopy,
                        Assumption.IndexedCopy);
        assertThat(filterByOutcome(SelftestReport.Outcome.NotTried, report))
                .contains(Assumption.StreamSeek, Assumption.SeriesStreamCopy);
        assertThat(filterByOutcome(SelftestReport.Outcome.Held, report))
                .contains(Assumption.ScanResumes, Assumption.Conditions);
        assertThat(report.isSuccessful()).isFalse();
        assertThat(report.formatLines()).anyMatch(line -> line.contains("missing or altered"));
        assertThat(listSourceTables()).isEmpty();
    }

    @Test
    void toleratesUnsupportedFeatureButNotExhaustedQuota() {
        Map<String, Outcome> responses = Map.of(
                "keyed_source", Outcome.error(400, "OTSParameterInvalid", "Not here."),
                "lastpoint_source", Outcome.error(403, "OTSQuotaExhausted", "Too many tables."));
        environment.inject(call -> call.getOperation().startsWith("Create")
                ? responses.getOrDefault(
                        call.getTable().replaceFirst(TempTables.PREFIX + "[^_]+_", ""),
                        Outcome.error(403, "OTSNoPermissionAccess", "No."))
                : Outcome.pass());

        SelftestReport report = runSelftest(TestEnvironment.SECRET, LONG_TIMEOUTS);

        assertThat(filterByOutcome(SelftestReport.Outcome.NotOffered, report)).containsExactly(Assumption.CustomKeys);
        assertThat(filterByOutcome(SelftestReport.Outcome.NotTried, report)).contains(Assumption.LastpointIndex);
        assertThat(report.results())
                .filteredOn(result -> new SelftestReport("a", "b", List.of(result), List.of()).isSuccessful())
                .map(Result::assumption)
                .containsExactly(Assumption.OwnRequests, Assumption.CustomKeys);
    }

    @Test
    void trustsCaBundleOnlyForItsDataSource(@TempDir Path directory) throws Exception {
        SelfSignedCertificate certificate = SelfSignedCertificate.generateIn(directory);
        try (Emulator emulator = Emulator.builder()
                .accessKey("id", "secret")
                .instance("source")
                .tls(certificate.serverKeys())
                .tlsProtocols("TLSv1.2")
                .start()) {
            String endpoint =
                    "https://localhost:" + URI.create(emulator.getEndpoint()).getPort();

            assertThat(listTables(endpoint, certificate.bundle())).isEmpty();
            assertThatThrownBy(() -> listTables(endpoint, null)).isInstanceOf(ClientException.class);
        }
    }

    @Test
    void deletesTablesWhenCancelledDuringCopy() {
        environment.inject(TestEnvironment.PUT_OPERATION, call -> {
            if (call.getTable().endsWith("_target")) {
                cancellation.cancel();
            }
            return Outcome.pass();
        });

        SelftestReport report = runSelftest(TestEnvironment.SECRET, LONG_TIMEOUTS);

        assertThat(filterByOutcome(SelftestReport.Outcome.Broken, report)).isEmpty();
        assertThat(filterByOutcome(SelftestReport.Outcome.NotTried, report))
                .startsWith(Assumption.SeriesFullCopy)
                .endsWith(Assumption.IndexedCopy);
        assertThat(listSourceTables()).isEmpty();
    }

    @Test
    void refreshesExpiredCredentialsForCleanup() {
        AtomicReference<String> id = new AtomicReference<>(TestEnvironment.formatAccessKeyId(0));
        environment.inject(call -> {
            if (call.getOperation().equals(TestEnvironment.PUT_OPERATION)) {
                id.set(TestEnvironment.formatAccessKeyId(1));
                cancellation.cancel();
            }
            return call.getAccessKeyId().equals(id.get())
                    ? Outcome.pass()
                    : Outcome.error(403, "OTSAuthFailed", "Expired.");
        });
        SecretProvider secrets = (name, key) ->
                TestEnvironment.buildSecrets(id.get(), TestEnvironment.SECRET).read(name, key);

        SelftestReport report = new Selftest(
                        "hangzhou", environment.buildDataSource("source", null), secrets, LONG_TIMEOUTS)
                .run(cancellation);

        assertThat(report.leftBehind()).isEmpty();
        assertThat(listSourceTables()).isEmpty();
    }

    @Test
    void reportsNotTriedForInvalidCredentials() {
        SelftestReport report = runSelftest("wrong", LONG_TIMEOUTS);

        assertThat(filterByOutcome(SelftestReport.Outcome.NotTried, report)).containsExactly(Assumption.values());
        assertThat(report.results().get(0).seen()).contains("Secret keys");
        assertThat(report.leftBehind()).isEmpty();
    }

    @Test
    void reportsTablesThatCannotBeDeleted() {
        environment.inject(call -> call.getOperation().matches("(List|Create).*")
                ? Outcome.pass()
                : Outcome.error(403, "OTSNoPermissionAccess", "No."));

        SelftestReport report = runSelftest(TestEnvironment.SECRET, LONG_TIMEOUTS);

        assertThat(filterByOutcome(SelftestReport.Outcome.Broken, report)).isEmpty();
        assertThat(listSourceTables())
                .isNotEmpty()
                .allSatisfy(table -> assertThat(report.leftBehind()).anyMatch(line -> line.startsWith(table + ",")));
    }

    @Test
    void manualListsEveryAssumptionVerbatim() throws IOException {
        assertThat(Files.readAllLines(Path.of("../docs/reference/assumptions.md")))
                .filteredOn(line -> line.startsWith("| `"))
                .map(line -> line.substring(0, line.lastIndexOf(" | ")))
                .containsExactlyElementsOf(Arrays.stream(Assumption.values())
                        .map(assumption -> "| `%s` | %s".formatted(assumption, assumption.getStatement()))
                        .toList());
    }

    private SelftestReport runSelftest(String secret, SelftestTimeouts timeouts) {
        return new Selftest(
                        "hangzhou",
                        environment.buildDataSource("source", "cn-hangzhou"),
                        TestEnvironment.buildSecrets(TestEnvironment.formatAccessKeyId(0), secret),
                        timeouts)
                .run(cancellation);
    }

    private List<String> listTables(String endpoint, String caBundle) {
        var spec = new DataSourceSpec(
                "source",
                null,
                null,
                endpoint,
                caBundle,
                null,
                DataSourceSpec.Credentials.ofSecret("keys"),
                null,
                null);
        try (ReferenceClient sdk = new ReferenceClient(
                spec,
                CredentialsProvider.of("here", spec, TestEnvironment.buildSecrets("id", "secret")),
                LONG_TIMEOUTS,
                cancellation)) {
            return sdk.call(client -> client.listTable().getTableNames());
        }
    }

    private static List<Assumption> filterByOutcome(SelftestReport.Outcome outcome, SelftestReport report) {
        return report.results().stream()
                .filter(result -> result.outcome() == outcome)
                .map(Result::assumption)
                .toList();
    }

    private List<String> listSourceTables() {
        List<String> tables =
                new ArrayList<>(environment.source.listTimeseriesTable().getTimeseriesTableNames());
        tables.addAll(environment.source.asSyncClient().listTable().getTableNames());
        return tables;
    }
}
