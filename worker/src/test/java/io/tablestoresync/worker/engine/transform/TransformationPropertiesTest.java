package io.tablestoresync.worker.engine.transform;

import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.BatchWriteRowRequest;
import com.alicloud.openservices.tablestore.model.CreateTableRequest;
import com.alicloud.openservices.tablestore.model.PrimaryKeySchema;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.TableMeta;
import com.alicloud.openservices.tablestore.model.TableOptions;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.Verification;
import io.tablestoresync.emulator.client.WideTableReader;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The worker's output for random tables and specs equals that of {@link Model}. */
@Execution(ExecutionMode.CONCURRENT)
class TransformationPropertiesTest {
    private static final long CASE_COUNT = Long.getLong("transform.cases", 15);

    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    static LongStream seeds() {
        return new Random(1).longs(CASE_COUNT);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void matchesModelForTimeSeriesTable(long seed) {
        RandomCase testCase = new RandomCase(seed, true);
        TestEnvironment.createTimeSeriesTable(wide.environment.source, meta -> {
            if (testCase.tagHasColumn) {
                List.of("_m_name", "t0", "_data_source", "_tags").forEach(meta::addTimeseriesKey);
            }
            testCase.keyTypes.forEach((name, type) -> meta.addFieldPrimaryKey(name, toKeyType(type)));
        });
        TestEnvironment.putRows(
                wide.environment.source,
                testCase.rows.stream().map(ModelRow::toPoint).toList());

        assertMatchesModel(testCase, () -> {
            List<String> keys = TestEnvironment.describeTable(wide.environment.target, TestEnvironment.TABLE)
                    .getTimeseriesTableMeta()
                    .getFieldPrimaryKeys()
                    .stream()
                    .map(PrimaryKeySchema::getName)
                    .toList();
            return wide.environment.readTargetRows().stream()
                    .map(point -> ModelRow.of(point, keys))
                    .toList();
        });
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void matchesModelForWideTable(long seed) {
        RandomCase testCase = new RandomCase(seed, false);
        TableMeta meta = new TableMeta(TestEnvironment.TABLE);
        testCase.keyTypes.forEach((name, type) -> meta.addPrimaryKeyColumn(name, toKeyType(type)));
        wide.source.createTable(new CreateTableRequest(meta, new TableOptions(-1, 3, Integer.MAX_VALUE)));
        BatchWriteRowRequest puts = new BatchWriteRowRequest();
        testCase.rows.forEach(row -> puts.addRowChange(row.toPut()));
        assertThat(wide.source.batchWriteRow(puts).getFailedRows()).isEmpty();

        assertMatchesModel(testCase, () -> {
            List<ModelRow> rows = new ArrayList<>();
            new WideTableReader(wide.target, TestEnvironment.TABLE).forEachRow(row -> rows.add(ModelRow.of(row)));
            return rows;
        });
    }

    private void assertMatchesModel(RandomCase testCase, Supplier<List<ModelRow>> target) {
        List<ModelRow> expected = new ArrayList<>();
        int rejected = 0;
        for (ModelRow row : testCase.rows) {
            try {
                Optional.ofNullable(testCase.model.transform(row)).ifPresent(expected::add);
            } catch (Model.RejectedException e) {
                rejected++;
            }
        }
        wide.environment.emulator.configure(settings -> settings.pageRows(25));
        String spec = testCase.model.toYaml();

        Report report = wide.createJob(spec).run();

        int read = testCase.rows.size();
        if (expected.isEmpty() && rejected == 0 && testCase.model.filter() == null) {
            TestEnvironment.assertFailed(report, "UnknownField", "nothing was copied");
            return;
        }
        assertThat(report.phase()).as("%s: %s", spec, report.message()).isEqualTo(Phase.SUCCEEDED);
        assertThat(report.rows())
                .as(spec)
                .isEqualTo(new RowCounts(read, expected.size(), read - expected.size() - rejected, rejected, 0, 0));
        assertThat(target.get()).as(spec).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(report.verification()).as(spec).isEqualTo(new Verification(0, 0, 0, 0, 0));
    }

    private static PrimaryKeyType toKeyType(String type) {
        return PrimaryKeyType.valueOf(type.toUpperCase(Locale.ROOT));
    }
}
