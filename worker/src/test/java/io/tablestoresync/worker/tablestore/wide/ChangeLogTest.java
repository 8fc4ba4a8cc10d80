package io.tablestoresync.worker.tablestore.wide;

import static io.tablestoresync.worker.fixture.WideTestEnvironment.BASE_VERSION;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.applyChanges;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.buildRowDelete;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.buildRowPut;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.buildRowUpdate;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.createTable;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.toIntegerValue;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.Column;
import com.alicloud.openservices.tablestore.model.Row;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.StreamRecord;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.RowWrite;
import io.tablestoresync.emulator.client.WideSampleData;
import io.tablestoresync.emulator.client.WideTableReader;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class ChangeLogTest {
    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    @Test
    void logsEachChangeOnceInOrderAfterReplay() {
        createTable(wide.source, table -> {});
        Instant from = wide.environment.advanceClock(Duration.ofSeconds(1));
        applyChanges(
                wide.source,
                buildRowPut(1).addColumn("a", toIntegerValue(1), BASE_VERSION),
                buildRowUpdate(1).put("b", toIntegerValue(2), BASE_VERSION).deleteColumn("a", BASE_VERSION),
                buildRowDelete(1));
        TestJob job = wide.createWindowJob(from, "target: {changeLog: '${table}_log'}");

        assertSucceeded(job.run());
        assertSucceeded(job.withEdits("rerun: 1").run());

        List<Row> log = new WideTableReader(wide.target, "cpu_log").readRows();
        assertThat(log)
                .extracting(row -> row.getLatestColumn("_operation").getValue().asString())
                .containsExactly("PUT", "UPDATE", "DELETE");
        assertThat(log.get(1).getColumns())
                .extracting(Column::getName)
                .containsExactly("_deleted", "_key", "_operation", "_table", "_write_time", "b");
        assertThat(log.get(1).getLatestColumn("_deleted").getValue().asString())
                .isEqualTo("[{\"column\":\"a\",\"version\":" + BASE_VERSION + "}]");
        assertThat(log.get(1).getLatestColumn("_key").getValue().asString())
                .isEqualTo("{\"primaryKey\":{\"device\":\"device-0000000\",\"seq\":1}}");
        WideSampleData.fillTable(wide.target, "orders", 0);
        TestEnvironment.assertFailed(
                wide.createWindowJob(from, "target: {changeLog: orders}")
                        .withName("other")
                        .run(),
                "IncompatibleTarget",
                "change log");
    }

    @Test
    void logsTransformedRowsWithoutDroppedCells() {
        createTable(wide.source, table -> {});
        Instant from = wide.environment.advanceClock(Duration.ofSeconds(1));
        applyChanges(
                wide.source,
                buildRowPut(1)
                        .addColumn("a", toIntegerValue(1), BASE_VERSION)
                        .addColumn("secret", toIntegerValue(2), BASE_VERSION),
                buildRowPut(2).addColumn("a", toIntegerValue(3), BASE_VERSION),
                buildRowUpdate(1).deleteColumns("a").deleteColumns("secret"));

        assertSucceeded(wide.createWindowJob(
                        from,
                        "target: {changeLog: log}",
                        "source: {filter: key.seq == 1}",
                        "unlistedFields: Drop",
                        "fields: [{name: b, sourceField: a, type: Double}, {name: n, sourceField: seq}]")
                .run());

        String key = "_key={\"primaryKey\":{\"device\":\"device-0000000\",\"n\":1}}";
        assertThat(readLogCells())
                .containsExactly(
                        List.of(key, "_operation=PUT", "b=1.0"),
                        List.of("_deleted=[{\"column\":\"b\"}]", key, "_operation=UPDATE"));
    }

    @Test
    void escapesReservedColumnNames() {
        createTable(wide.source, table -> {});
        Instant from = wide.environment.advanceClock(Duration.ofSeconds(1));
        applyChanges(
                wide.source,
                buildRowPut(1)
                        .addColumn("_operation", toIntegerValue(1))
                        .addColumn("__operation", toIntegerValue(2))
                        .addColumn("_deleted", toIntegerValue(3))
                        .addColumn("_row", toIntegerValue(4))
                        .addColumn("_other", toIntegerValue(5)));

        assertSucceeded(wide.createWindowJob(from, "target: {changeLog: log}").run());

        assertThat(readLogCells().get(0))
                .filteredOn(cell -> !cell.startsWith("_key"))
                .containsExactlyInAnyOrder(
                        "_operation=PUT", "__operation=1", "___operation=2", "__deleted=3", "__row=4", "_other=5");
    }

    @Test
    void writesLargeEntryOnlyAsUpdates() {
        createTable(wide.source, table -> {});
        Instant from = wide.environment.advanceClock(Duration.ofSeconds(1));
        RowPutChange full = buildRowPut(1);
        IntStream.range(0, 1024).forEach(column -> full.addColumn("c" + column, toIntegerValue(column)));
        applyChanges(wide.source, full);
        List<RowWrite> writes = new CopyOnWriteArrayList<>();
        wide.environment.inject(WideTestEnvironment.WRITE_OPERATION, call -> {
            writes.addAll(call.getTable().equals("log") ? call.getWrites() : List.of());
            return Outcome.pass();
        });

        assertSucceeded(wide.createWindowJob(from, "target: {changeLog: log}").run());

        assertThat(readLogCells().get(0)).hasSize(1024 + 2);
        assertThat(writes).extracting(RowWrite::type).containsOnly(StreamRecord.RecordType.UPDATE);
    }

    @Test
    void failsOnRejectedEntryDespiteErrorLimit() {
        createTable(wide.source, table -> {});
        Instant from = wide.environment.advanceClock(Duration.ofSeconds(1));
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(1)));
        wide.environment.inject(
                WideTestEnvironment.WRITE_OPERATION,
                call -> call.getTable().equals("log")
                        ? Outcome.failRows(Map.of(0, "OTSParameterInvalid"))
                        : Outcome.pass());

        TestJob job = wide.createWindowJob(from, "target: {changeLog: log}", "errorLimit: {unlimited: true}");

        TestEnvironment.assertFailed(job.run(), "RequestRefused", "rejected an entry");
    }

    /** The cells of each entry, except its table and write time. */
    private List<List<String>> readLogCells() {
        return new WideTableReader(wide.target, "log")
                .readRows().stream()
                        .map(row -> Arrays.stream(row.getColumns())
                                .filter(cell ->
                                        !List.of("_table", "_write_time").contains(cell.getName()))
                                .map(cell -> cell.getName() + "=" + cell.getValue())
                                .toList())
                        .toList();
    }

    @Test
    void logsOverwrittenPoints() {
        TestEnvironment.createTimeSeriesTable(wide.environment.source, meta -> {});
        Instant from = wide.environment.advanceClock(Duration.ofSeconds(1));
        IntStream.range(0, 3)
                .forEach(version -> TestEnvironment.putRows(
                        wide.environment.source, List.of(TestEnvironment.buildRowVersion(0, version))));

        wide.environment.assertEqualTables(
                wide.createWindowJob(from, "target: {changeLog: log}").run());

        assertThat(new WideTableReader(wide.target, "log").readRows())
                .extracting(row -> row.getLatestColumn("jobs").getValue().asLong())
                .containsExactly(0L, 1L, 2L);
    }
}
