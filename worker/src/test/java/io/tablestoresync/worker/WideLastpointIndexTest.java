package io.tablestoresync.worker;

import static io.tablestoresync.worker.fixture.MultiTableEnvironment.formatTableStates;
import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.SyncClient;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.timeseries.CreateTimeseriesLastpointIndexRequest;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.worker.fixture.MultiTableEnvironment;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** It is unknown whether ListTable and DescribeTable return the index, so both behaviours are tested. */
class WideLastpointIndexTest {
    @RegisterExtension
    final MultiTableEnvironment multiTable = new MultiTableEnvironment();

    private final TestEnvironment environment = multiTable.environment;
    private final WideTestEnvironment wide = multiTable.wide;

    @Test
    void doesNotCreateLastpointIndexAsSecondaryIndex() {
        environment.emulator.configure(settings -> settings.describesWideLastpointIndexes(true));
        createTableWithIndex(wide.source);

        Report report = assertSucceeded(wide.createJob().run());

        assertThat(WideTestEnvironment.describeTable(wide.target, TestEnvironment.TABLE)
                        .getIndexMeta())
                .isEmpty();
        assertThat(report.toString()).contains("Lastpoint index latest was not created");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void doesNotCopyLastpointIndexAsTable(boolean described) {
        environment.emulator.configure(
                settings -> settings.listsLastpointIndexes(true).describesWideLastpointIndexes(described));
        createTableWithIndex(wide.source);
        // It has the same key as the index.
        multiTable.createWideSource("devices", 1);

        Report report = multiTable.createWildcardJob().run();

        assertThat(formatTableStates(report)).containsExactly("cpu Succeeded", "devices Succeeded");
        assertThat(report.toString())
                .contains(
                        described
                                ? "Lastpoint index latest was not created"
                                : "Lastpoint index latest of cpu is not copied");
    }

    @Test
    void distinguishesTableFromItsIndex() {
        environment.emulator.configure(settings -> settings.listsLastpointIndexes(true));
        createTableWithIndex(wide.source);

        assertThat(formatTableStates(multiTable
                        .createJob("include: ['*'], exclude: [latest]")
                        .run()))
                .containsExactly("cpu Succeeded");
    }

    @Test
    void rejectsReplaceOfTargetWithIndex() {
        environment.emulator.configure(settings -> settings.describesWideLastpointIndexes(true));
        createTableWithIndex(wide.source);
        createTableWithIndex(wide.target);

        assertFailed(wide.createJob("target: {writeMode: Replace}").run(), "CannotReplace", "lastpoint index latest");

        assertThat(multiTable.listWriteRequests()).doesNotContain("DeleteTable cpu");
    }

    private static void createTableWithIndex(SyncClient client) {
        MultiTableEnvironment.createWideTable(
                client,
                TestEnvironment.TABLE,
                request -> request.getTableMeta().addPrimaryKeyColumn("time", PrimaryKeyType.INTEGER));
        var request = new CreateTimeseriesLastpointIndexRequest(TestEnvironment.TABLE, "latest", true);
        request.setCreateOnWideColumnTable(true);
        request.setLastpointIndexPrimaryKeyNames(List.of("id"));
        client.asTimeseriesClient().createTimeseriesLastpointIndex(request);
    }
}
