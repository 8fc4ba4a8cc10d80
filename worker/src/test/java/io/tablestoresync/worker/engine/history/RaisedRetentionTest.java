package io.tablestoresync.worker.engine.history;

import static io.tablestoresync.worker.fixture.TablePair.Side.SOURCE;
import static io.tablestoresync.worker.fixture.TablePair.Side.TARGET;
import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.SyncClient;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.alicloud.openservices.tablestore.model.TimeseriesTableOptions;
import com.alicloud.openservices.tablestore.model.UpdateTableRequest;
import com.alicloud.openservices.tablestore.model.timeseries.UpdateTimeseriesTableRequest;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.TablePair;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The source's time to live or maxVersions is increased while a job copies it. */
class RaisedRetentionTest {
    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    private final TestEnvironment environment = wide.environment;

    private static final int DAY_SECONDS = 86_400;

    /** Its table check interval is long, so the worker copies changes before it detects the new retention. */
    private final TestJob continuous = environment.createJob("mode: Continuous", "settleTime: 1ms");

    @ParameterizedTest
    @EnumSource(TableKind.class)
    void raisesTimeToLiveOfCreatedTargetWhileRunning(TableKind kind) {
        TablePair pair = createWithOneDayTimeToLive(wide.source, kind);
        WorkerHandle worker = continuous.withTiming(Timings.SHORT_LEASES).start();
        worker.waitForReason(Reason.CaughtUp);
        removeTimeToLive(wide.source, kind);
        pair.writeRows(SOURCE, 0, 10, 1);

        Polling.waitUntil(() -> pair.readRows(TARGET).size() == 10 || worker.isDone());
        environment.advanceClock(Duration.ofHours(1));
        assertThat(pair.readRows(TARGET)).as(worker.getProgress().message()).hasSize(10);
    }

    @ParameterizedTest
    @EnumSource(TableKind.class)
    void recopiesRowsSkippedAsExpired(TableKind kind) {
        TablePair pair = createWithOneDayTimeToLive(wide.source, kind);
        WorkerHandle worker = continuous.start();
        worker.waitForReason(Reason.CaughtUp);
        removeTimeToLive(wide.source, kind);
        pair.writeRows(SOURCE, 0, 10, 1);
        Polling.waitUntil(() -> continuous.countCheckpointedRows() == 10);
        worker.stop();
        assertThat(pair.readRows(TARGET)).isEmpty();

        assertThat(pair.assertEqualTables(
                        continuous.withEdits(pair.formatStopAt()).run()))
                .isEqualTo(10);
    }

    @Test
    void raisesMaxVersionsInScheduleButNotInDryRun() {
        TablePair.create(wide, TableKind.WIDE, 1);
        TestJob schedule = environment.createJob("settleTime: 1ms").withSchedule("0 * * * *", null);
        assertSucceeded(schedule.run());
        TableOptions options = new TableOptions();
        options.setMaxVersions(5);
        updateOptions(wide.source, options);
        LongStream.range(1, 5)
                .forEach(age -> WideTestEnvironment.applyChanges(
                        wide.source,
                        WideTestEnvironment.buildRowUpdate(0)
                                .put(
                                        "jobs",
                                        WideTestEnvironment.toIntegerValue(age),
                                        WideTestEnvironment.BASE_VERSION + age)));

        assertThat(schedule.withEdits("dryRun: true").run().phase()).isEqualTo(Phase.PLANNED);
        assertThat(environment.countRequests("target/UpdateTable")).isZero();
        wide.assertEqualTables(schedule.run());
        assertThat(wide.readTargetCells().get(0L)).hasSize(5);
    }

    @ParameterizedTest
    @EnumSource(TableKind.class)
    void failsImmediatelyForPreexistingTarget(TableKind kind) {
        TablePair pair = createWithOneDayTimeToLive(wide.source, kind);
        createWithOneDayTimeToLive(wide.target, kind);
        WorkerHandle worker = continuous.withTiming(Timings.SHORT_LEASES).start();
        worker.waitForReason(Reason.CaughtUp);
        removeTimeToLive(wide.source, kind);
        pair.writeRows(SOURCE, 0, 10, 1);

        assertFailed(worker.waitForResult(), "ShorterRetention", "time to live");
        removeTimeToLive(wide.target, kind);
        assertThat(pair.assertEqualTables(
                        continuous.withEdits(pair.formatStopAt()).run()))
                .isEqualTo(10);
    }

    @Test
    void doesNotAlterCreatedTargetAfterExternalChange() {
        TablePair.create(wide, TableKind.WIDE, 1);
        assertSucceeded(environment.createJob().run());
        updateOptions(wide.target, new TableOptions(DAY_SECONDS));

        assertFailed(environment.createJob("rerun: '2'").run(), "ShorterRetention");
    }

    private TablePair createWithOneDayTimeToLive(SyncClient client, TableKind kind) {
        if (kind == TableKind.WIDE) {
            WideTestEnvironment.createTable(
                    client, table -> table.getTableOptions().setTimeToLive(DAY_SECONDS));
        } else {
            TestEnvironment.createTimeSeriesTable(
                    client.asTimeseriesClient(),
                    meta -> meta.setTimeseriesTableOptions(new TimeseriesTableOptions(DAY_SECONDS)));
        }
        return new TablePair(wide, kind);
    }

    private static void removeTimeToLive(SyncClient client, TableKind kind) {
        if (kind == TableKind.WIDE) {
            updateOptions(client, new TableOptions(-1));
        } else {
            UpdateTimeseriesTableRequest request = new UpdateTimeseriesTableRequest(TestEnvironment.TABLE);
            request.setTimeseriesTableOptions(new TimeseriesTableOptions(-1));
            client.asTimeseriesClient().updateTimeseriesTable(request);
        }
    }

    private static void updateOptions(SyncClient client, TableOptions options) {
        UpdateTableRequest request = new UpdateTableRequest(TestEnvironment.TABLE);
        request.setTableOptionsForUpdate(options);
        client.updateTable(request);
    }
}
