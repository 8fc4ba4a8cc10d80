package io.tablestoresync.worker;

import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.SyncClient;
import com.alicloud.openservices.tablestore.model.CreateTableRequest;
import com.alicloud.openservices.tablestore.model.IndexMeta;
import com.alicloud.openservices.tablestore.model.PutRowRequest;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.alicloud.openservices.tablestore.model.TimeseriesMetaOptions;
import com.alicloud.openservices.tablestore.model.TimeseriesTableMeta;
import com.alicloud.openservices.tablestore.model.UpdateTableRequest;
import com.alicloud.openservices.tablestore.model.timeseries.CreateTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.model.timeseries.UpdateTimeseriesTableRequest;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
import io.tablestoresync.emulator.client.WideSampleData;
import io.tablestoresync.emulator.ram.Permissions;
import io.tablestoresync.emulator.ram.Policy;
import io.tablestoresync.worker.fixture.Policies;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each kind of run needs only its documented policies, and every action in the policies is used by some run. */
class RamPoliciesTest {
    private static final String WIDE_TABLE = "devices";

    /** The instances that each policy is attached to. The default is the target only. */
    private static final Map<String, List<String>> POLICY_INSTANCES =
            Map.of("verify", List.of("source", "target"), "tables", List.of("source"));

    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment(Timings.LONG_LEASES);

    private final Set<Policy.Grant> usedGrants = new HashSet<>();

    @Test
    void grantsExactlyTheActionsUsed() throws IOException {
        environment.fillSource(60);
        environment.source.createTimeseriesTable(
                new CreateTimeseriesTableRequest(new TimeseriesTableMeta("unrelated")));
        TestEnvironment.setAttributes(
                environment.source, TestEnvironment.buildSampleRow(0).getTimeseriesKey(), Map.of("owner", "ops"));
        lockAttributes();
        environment.emulator.configure(settings -> settings.splitBytes(4000));
        SyncClient wideSource = environment.source.asSyncClient();
        WideSampleData.fillTable(wideSource, WIDE_TABLE, 60);

        runEveryMode(
                TestEnvironment.TABLE,
                version -> TestEnvironment.putRows(
                        environment.source, List.of(TestEnvironment.buildRowVersion(1, version))));
        runEveryMode(WIDE_TABLE, version -> WideSampleData.fillTable(wideSource, WIDE_TABLE, 2, version));
        runWithPolicies(WIDE_TABLE, "{target: {writeMode: Merge}}", "merge");
        runWithPolicies(WIDE_TABLE, "{target: {writeMode: InsertOnly}}", "merge");
        // With a timeRange, each changed row is read again from the source.
        runWithPolicies(
                WIDE_TABLE,
                changeInWindow(() -> WideSampleData.fillTable(wideSource, WIDE_TABLE, 2, 3))
                        + "\nsource: {timeRange: {from: '2020-01-01T00:00:00Z'}}",
                "merge");

        copyAndReplaceATableWithAnIndex(wideSource);
        raiseMaxVersions(wideSource);

        WideSampleData.fillTable(wideSource, "cpu_owners", 10);
        WideSampleData.fillTable(wideSource, "cpu_tmp", 1);
        runWithPolicies("cpu*", "source: {table: null, tables: {include: ['cpu*'], exclude: ['*_tmp']}}", "tables");
        assertThat(environment.target.asSyncClient().listTable().getTableNames())
                .contains("cpu_owners")
                .doesNotContain("cpu_tmp");

        runWithPolicies(
                environment
                        .createJob("{mode: Incremental, settleTime: 1ms, timeZone: UTC}")
                        .withSchedule("@hourly", null),
                buildPermissions(TestEnvironment.TABLE));

        // SelftestTest covers the selftest policy.
        assertThat(Policies.formatActions(usedGrants))
                .containsExactlyInAnyOrderElementsOf(Policies.formatActions(Policies.loadAllPolicies().stream()
                        .filter(policy -> !policy.name().equals("selftest"))
                        .flatMap(policy -> policy.grants().stream())
                        .toList()));
    }

    @Test
    void deniesOtherTablesAndDropsWithDefaultPolicies() {
        environment.fillSource(20);
        environment.inject(buildPermissions(TestEnvironment.TABLE));
        environment.assertExactCopy(environment.createJob().run());

        TestEnvironment.assertFailed(
                environment
                        .createJob("target: {table: other}")
                        .withName("other")
                        .run(),
                "PermissionDenied",
                "table other");
        TestEnvironment.assertFailed(
                environment
                        .createJob("target: {writeMode: Replace}")
                        .withName("replace")
                        .run(),
                "PermissionDenied",
                "ots:DeleteTimeseriesTable");
        assertThat(environment.compareTables().isEqual()).isTrue();
    }

    private void runEveryMode(String table, IntConsumer changeSource) {
        runWithPolicies(table, "dryRun: true");
        runWithPolicies(table, "mode: Full");
        runWithPolicies(table, "dryRun: true", "verify");
        runWithPolicies(table, changeInWindow(() -> changeSource.accept(1)));
        changeSource.accept(2);
        runWithPolicies(table, "{mode: Verify, repair: true}", "verify");
        runWithPolicies(
                table,
                "{mode: Continuous, stopAt: '%s', settleTime: 1ms}"
                        .formatted(environment.advanceClock(Duration.ofSeconds(1))));
        runWithPolicies(table, "{target: {writeMode: Replace, allow: [OverwritePrimary]}}", "replace");
    }

    private void raiseMaxVersions(SyncClient source) {
        WideSampleData.fillTable(source, "raised", 1);
        runWithPolicies("raised", "mode: Full");
        UpdateTableRequest request = new UpdateTableRequest("raised");
        request.setTableOptionsForUpdate(new TableOptions(-1, 5));
        source.updateTable(request);
        runWithPolicies("raised", "mode: Full");
    }

    private void copyAndReplaceATableWithAnIndex(SyncClient source) {
        CreateTableRequest definition = WideSampleData.buildCreateRequest("indexed");
        definition.getTableOptions().setMaxVersions(1);
        IndexMeta index = new IndexMeta("indexed_by_region");
        index.addPrimaryKeyColumn("region");
        definition.addIndex(index);
        source.createTable(definition);
        source.putRow(new PutRowRequest(new RowPutChange("indexed", WideSampleData.createKey(0))));
        runWithPolicies("indexed", "mode: Full");

        AtomicBoolean indexBlocksDrop = new AtomicBoolean(true);
        environment.inject(
                "DeleteTable",
                call -> indexBlocksDrop.getAndSet(false)
                        ? Outcome.error(400, "OTSParameterInvalid", "It has an index.")
                        : Outcome.pass());
        runWithPolicies("indexed", "target: {writeMode: Replace}", "replace");
    }

    private String changeInWindow(Runnable change) {
        Instant from = environment.advanceClock(Duration.ofSeconds(1));
        change.run();
        return "mode: Incremental\nwindow: {from: '%s', to: '%s'}\nsettleTime: 1ms"
                .formatted(from, environment.advanceClock(Duration.ofSeconds(1)));
    }

    private void runWithPolicies(String table, String yaml, String... extraPolicies) {
        runWithPolicies(
                environment.createJob("source: {table: '%s'}".formatted(table), yaml),
                buildPermissions(table, extraPolicies));
    }

    private void runWithPolicies(TestJob job, Permissions permissions) {
        try (Registration unused = environment.inject(permissions)) {
            Report report = job.withName("job-" + UUID.randomUUID()).run();
            assertThat(report.phase())
                    .as("%s: %s", job.yaml(), report.message())
                    .isIn(Phase.SUCCEEDED, Phase.PLANNED);
        }
        assertThat(permissions.getDeniedCalls()).as("%s", job.yaml()).isEmpty();
        usedGrants.addAll(permissions.getUsedGrants());
    }

    private static Permissions buildPermissions(String table, String... extraPolicies) {
        List<Policy> policies = new ArrayList<>(List.of(
                Policies.loadPolicy("source", "source", table),
                Policies.loadPolicy("target", "target", table),
                Policies.loadPolicy("state", "target", table)));
        for (String policyName : extraPolicies) {
            for (String instance : POLICY_INSTANCES.getOrDefault(policyName, List.of("target"))) {
                policies.add(Policies.loadPolicy(policyName, instance, table));
            }
        }
        return new Permissions(policies);
    }

    private void lockAttributes() {
        TimeseriesMetaOptions options = new TimeseriesMetaOptions();
        options.setAllowUpdateAttributes(false);
        UpdateTimeseriesTableRequest update = new UpdateTimeseriesTableRequest(TestEnvironment.TABLE);
        update.setTimeseriesMetaOptions(options);
        environment.source.updateTimeseriesTable(update);
    }
}
