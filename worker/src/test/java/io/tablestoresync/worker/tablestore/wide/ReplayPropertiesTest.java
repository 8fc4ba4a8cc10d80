package io.tablestoresync.worker.tablestore.wide;

import static io.tablestoresync.worker.fixture.WideTestEnvironment.BASE_VERSION;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.SyncClient;
import com.alicloud.openservices.tablestore.model.BatchWriteRowRequest;
import com.alicloud.openservices.tablestore.model.Row;
import com.alicloud.openservices.tablestore.model.RowChange;
import com.alicloud.openservices.tablestore.model.RowUpdateChange;
import io.tablestoresync.emulator.client.WideTableReader;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** After random changes to small rows the target equals the source, for any page size and replay count. */
@Execution(ExecutionMode.CONCURRENT)
class ReplayPropertiesTest {
    private static final int KEY_COUNT = 200;

    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    @ParameterizedTest
    @CsvSource({"1, 5000", "2, 200", "2, 600", "2147483647, 5000"})
    void matchesSourceAfterWindowAndReplay(int maxVersions, int pageRows) {
        WideTestEnvironment.createTable(
                wide.source, table -> table.getTableOptions().setMaxVersions(maxVersions));
        Random random = new Random(pageRows + (long) maxVersions);
        Instant start = wide.environment.advanceClock(Duration.ofMinutes(1));
        writeRandomChanges(random, 2);
        Instant middle = wide.environment.advanceClock(Duration.ofMinutes(1));
        writeRandomChanges(random, 4);

        wide.environment.emulator.configure(settings -> settings.pageRows(pageRows));

        wide.assertEqualTables(wide.createWindowJob(start).run());
        wide.assertEqualTables(wide.createWindowJob(middle).withName("again").run());
    }

    @ParameterizedTest
    @CsvSource({"Upsert, 200", "Upsert, 5000", "Merge, 200", "Merge, 5000"})
    void combinesAdjacentTimeRangesToSourceCells(String mode, int pageRows) {
        WideTestEnvironment.createTable(
                wide.source, table -> table.getTableOptions().setMaxVersions(Integer.MAX_VALUE));
        Random random = new Random(pageRows);
        wide.environment.emulator.configure(settings -> settings.pageRows(pageRows));

        for (int windowIndex = 0; windowIndex < 2; windowIndex++) {
            Instant start = wide.environment.advanceClock(Duration.ofMinutes(1));
            writeRandomChanges(random, 3);
            for (String bound : List.of("from", "to")) {
                WideTestEnvironment.assertSucceeded(wide.createWindowJob(
                                start,
                                "source: {timeRange: {%s: '%s'}}"
                                        .formatted(bound, Instant.ofEpochMilli(BASE_VERSION + 2)),
                                "target: {writeMode: %s}".formatted(mode),
                                "{fields: [{name: a}, {name: b}], unlistedFields: Drop, verify: true}")
                        .withName(bound + windowIndex)
                        .run());
            }
        }

        assertThat(readRowsWithCells(wide.target)).isNotEmpty().isEqualTo(readRowsWithCells(wide.source));
    }

    private static List<String> readRowsWithCells(SyncClient client) {
        return new WideTableReader(client, TestEnvironment.TABLE)
                .readRows().stream()
                        .filter(row -> !row.isEmpty())
                        .map(Row::toString)
                        .toList();
    }

    private void writeRandomChanges(Random random, int batchCount) {
        for (int batchIndex = 0; batchIndex < batchCount; batchIndex++) {
            BatchWriteRowRequest batch = new BatchWriteRowRequest();
            IntStream.range(0, KEY_COUNT).forEach(key -> batch.addRowChange(createRandomChange(random, key)));
            assertThat(wide.source.batchWriteRow(batch).getFailedRows()).isEmpty();
        }
    }

    private static RowChange createRandomChange(Random random, int key) {
        String column = List.of("a", "a", "b").get(random.nextInt(3));
        long version = BASE_VERSION + random.nextInt(4);
        RowUpdateChange update = WideTestEnvironment.buildRowUpdate(key);
        return switch (random.nextInt(12)) {
            case 0 -> WideTestEnvironment.buildRowDelete(key);
            case 1 -> WideTestEnvironment.buildRowPut(key);
            case 2 ->
                WideTestEnvironment.buildRowPut(key)
                        .addColumn(column, WideTestEnvironment.toIntegerValue(random.nextInt(100)), version);
            case 3, 4 -> update.deleteColumns(column);
            case 5, 6 -> update.deleteColumn(column, version);
            default -> update.put(column, WideTestEnvironment.toIntegerValue(random.nextInt(100)), version);
        };
    }
}
