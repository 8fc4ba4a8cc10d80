package io.tablestoresync.worker.engine.history;

import static io.tablestoresync.worker.fixture.TablePair.Side.SOURCE;
import static io.tablestoresync.worker.fixture.TablePair.Side.TARGET;
import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.emulator.client.WideSampleData;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.engine.state.RowIssue;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.RequestBlocker;
import io.tablestoresync.worker.fixture.TablePair;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Verification of rows that exist only in the target, and of extra or different series attributes. */
class ExtraRowsTest {
    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    private final TestEnvironment environment = wide.environment;

    private static final TimeseriesKey SERIES =
            TestEnvironment.buildSampleRow(0).getTimeseriesKey();

    private final TestJob verify =
            environment.createJob("mode: Verify", "settleTime: 1ms").withName("verify");

    @Test
    void failsForRowsDeletedAfterTheCopy() {
        TablePair pair = TablePair.create(wide, TableKind.WIDE, 40);
        assertSucceeded(environment.createJob().run());
        pair.deleteRows(SOURCE, 0, 30);
        environment.advanceClock(Duration.ofSeconds(1));

        assertFailed(verify.run(), "VerificationFailed", "30 extra", "allow: [ExtraRows]");
        assertFailed(verify.withEdits(TablePair.WILDCARD_TABLES).run(), "VerificationFailed", "30 extra");
        assertSucceeded(verify.withEdits("target: {allow: [ExtraRows]}").run());
    }

    @ParameterizedTest
    @EnumSource(TableKind.class)
    void failsForForeignRowsInACreatedTarget(TableKind kind) {
        TablePair pair = TablePair.create(wide, kind, 10);
        assertSucceeded(environment.createJob().run());
        pair.writeRows(TARGET, 10, 13, 1);

        assertFailed(verify.run(), "VerificationFailed", "3 extra");
    }

    @Test
    void acceptsDeletesPendingInSchedule() {
        TablePair pair = TablePair.create(wide, TableKind.WIDE, 40);
        assertSucceeded(environment
                .createJob("settleTime: 1ms")
                .withSchedule("0 * * * *", null)
                .run());
        environment.advanceClock(Duration.ofSeconds(1));
        pair.deleteRows(SOURCE, 0, 30);
        environment.advanceClock(Duration.ofSeconds(1));

        assertThat(assertSucceeded(verify.run()).verification().changed()).isEqualTo(30);
    }

    @Test
    void acceptsRowsOfAnotherFilterOrSource() {
        TablePair.create(wide, TableKind.WIDE, 10);
        WideSampleData.fillTable(wide.source, "other", 30);
        assertSucceeded(environment.createJob("source: {filter: 'key.seq < 5'}").run());
        assertSucceeded(environment
                .createJob("source: {filter: 'key.seq >= 5'}", "verify: true")
                .withName("upper")
                .run());
        assertSucceeded(environment
                .createJob("target: {table: merged}")
                .withName("first")
                .run());
        assertSucceeded(environment
                .createJob(
                        "source: {table: other, keyRange: {from: [device-0000000, '20']}}", "target: {table: merged}")
                .withName("second")
                .run());

        assertThat(assertSucceeded(verify.withEdits("target: {table: merged}").run())
                        .verification()
                        .extra())
                .isEqualTo(10);
    }

    @Test
    void acceptsRowsThatHaveExpiredInTheSource() {
        WideTestEnvironment.createTable(
                wide.source, table -> table.getTableOptions().setTimeToLive(86_400));
        WideTestEnvironment.applyChanges(
                wide.source,
                WideTestEnvironment.buildRowPut(1).addColumn("jobs", WideTestEnvironment.toIntegerValue(1)));
        assertSucceeded(
                environment.createJob("target: {create: {timeToLive: -1}}").run());
        environment.advanceClock(Duration.ofDays(2));

        assertSucceeded(verify.run());
        assertThat(wide.readTargetCells()).hasSize(1);
    }

    @Test
    void failsForAChangedAttributeAndRepairsIt() {
        copyAttributes();
        TestEnvironment.setAttributes(environment.target, SERIES, Map.of("owner", "someone"));

        assertFailed(verify.run(), "VerificationFailed", "1 different");
        assertThat(verify.listRowIssues()).singleElement().satisfies(issue -> {
            assertThat(issue.kind()).isEqualTo(RowIssue.Kind.Different);
            assertThat(issue.key().dataSource()).isEqualTo(SERIES.getDataSource());
        });
        Report repaired = verify.withEdits("repair: true").run();
        environment.assertEqualTables(repaired);
        assertThat(repaired.verification().repaired()).isEqualTo(1);
    }

    @Test
    void failsForAnAddedAttributeUnlessAllowed() {
        copyAttributes();
        TestEnvironment.setAttributes(
                environment.target, TestEnvironment.buildSampleRow(20).getTimeseriesKey(), Map.of("owner", "someone"));

        assertFailed(verify.run(), "VerificationFailed", "0 different, 1 extra");
        assertSucceeded(verify.withEdits("target: {allow: [ExtraRows]}").run());
    }

    @Test
    void waitsForTheServiceToListAnAttribute() {
        copyAttributes();
        TestEnvironment.setAttributes(environment.target, SERIES, Map.of("owner", "someone"));
        long queryCount = environment.countRequests("target/QueryTimeseriesMeta");
        Duration minute = Duration.ofMinutes(1);
        WorkerHandle worker = verify.withTiming(Timings.of(minute, minute, minute, Duration.ofHours(1)))
                .start();
        Polling.waitUntil(
                () -> environment.countRequests("target/QueryTimeseriesMeta") > queryCount + 4 || worker.isDone());
        TestEnvironment.setAttributes(environment.target, SERIES, Map.of("owner", "ops"));

        assertSucceeded(worker.waitForResult());
    }

    @Test
    void acceptsAnAttributeThatChangesDuringTheRun() {
        copyAttributes();
        RequestBlocker queryBlocker = new RequestBlocker(environment, "QueryTimeseriesMeta", 0);
        WorkerHandle worker = verify.start();
        queryBlocker.waitUntilBlocked();
        environment.advanceClock(Duration.ofSeconds(1));
        TestEnvironment.setAttributes(environment.source, SERIES, Map.of("owner", "someone"));
        queryBlocker.unblock();

        assertThat(assertSucceeded(worker.waitForResult()).verification().changed())
                .isEqualTo(1);
    }

    private void copyAttributes() {
        environment.fillSource(40);
        TestEnvironment.setAttributes(environment.source, SERIES, Map.of("owner", "ops"));
        assertSucceeded(environment.createJob("verify: true").run());
    }
}
