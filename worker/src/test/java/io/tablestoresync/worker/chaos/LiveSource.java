package io.tablestoresync.worker.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.BatchWriteRowRequest;
import com.alicloud.openservices.tablestore.model.RowChange;
import com.alicloud.openservices.tablestore.model.RowUpdateChange;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import java.util.Random;

/** A source table that is written while it is copied. */
interface LiveSource {
    int KEY_COUNT = 120;

    void fillTable(int rowCount);

    /** Changes a few random keys in [0, keyCount). */
    void writeChanges(int keyCount);

    void assertCopied(Report report);

    /** Inserts and overwrites points. */
    record TimeSeries(TestEnvironment environment, Random random) implements LiveSource {
        @Override
        public void fillTable(int rowCount) {
            environment.fillSource(rowCount);
        }

        @Override
        public void writeChanges(int keyCount) {
            TestEnvironment.putRows(
                    environment.source,
                    random.ints(random.nextInt(1, 30), 0, keyCount)
                            .distinct()
                            .mapToObj(index -> TestEnvironment.buildRowVersion(index, random.nextLong()))
                            .toList());
        }

        @Override
        public void assertCopied(Report report) {
            environment.assertEqualTables(report);
        }
    }

    /** Puts, updates, and deletes of rows, columns and versions. */
    record Wide(WideTestEnvironment wide, Random random) implements LiveSource {
        @Override
        public void fillTable(int rowCount) {
            wide.fillSource(rowCount);
        }

        @Override
        public void writeChanges(int keyCount) {
            BatchWriteRowRequest batch = new BatchWriteRowRequest();
            random.ints(random.nextInt(1, 30), 0, keyCount)
                    .distinct()
                    .forEach(key -> batch.addRowChange(generateChange(key)));
            assertThat(wide.source.batchWriteRow(batch).getFailedRows()).isEmpty();
        }

        @Override
        public void assertCopied(Report report) {
            wide.assertEqualTables(report);
        }

        private RowChange generateChange(int key) {
            String column = "c" + random.nextInt(3);
            long version = WideTestEnvironment.BASE_VERSION + random.nextInt(6);
            RowUpdateChange update = WideTestEnvironment.buildRowUpdate(key)
                    .put("touched", WideTestEnvironment.toIntegerValue(random.nextLong()), version);
            return switch (random.nextInt(8)) {
                case 0 -> WideTestEnvironment.buildRowDelete(key);
                case 1 ->
                    WideTestEnvironment.buildRowPut(key)
                            .addColumn(column, WideTestEnvironment.toIntegerValue(random.nextLong()), version);
                case 2 -> update.deleteColumns(column);
                case 7 -> update.deleteColumn(column, version);
                default -> update.put(column, WideTestEnvironment.toIntegerValue(random.nextLong()), version);
            };
        }
    }
}
