package io.tablestoresync.worker.app.selftest;

import static io.tablestoresync.worker.app.selftest.AssumptionViolation.require;
import static io.tablestoresync.worker.app.selftest.AssumptionViolation.requireError;
import static io.tablestoresync.worker.app.selftest.ReferenceClient.classifyError;

import com.alicloud.openservices.tablestore.TableStoreException;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.Condition;
import com.alicloud.openservices.tablestore.model.CreateTableRequest;
import com.alicloud.openservices.tablestore.model.RangeRowQueryCriteria;
import com.alicloud.openservices.tablestore.model.RowChange;
import com.alicloud.openservices.tablestore.model.RowExistenceExpectation;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.alicloud.openservices.tablestore.model.TimeRange;
import com.alicloud.openservices.tablestore.model.condition.SingleColumnValueCondition;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.tablestore.client.ErrorClassifier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Checks a wide table through the {@link ReferenceClient}. */
record WideChecks(WideTable table, TempTables tempTables) {
    private static final TableOptions OPTIONS =
            new TableOptions(-1, 3, Duration.ofDays(1).toSeconds());

    void run(CheckRunner runner) {
        table.create(table.buildCreateRequest(OPTIONS));
        runner.runCheck(Assumption.Conditions, this::checkConditions);
        var invalidRows = List.of(createRow(1), createRow(2).addColumn("old", ColumnValue.fromLong(1), 1000));
        runner.runCheck(
                Assumption.BadRow, () -> AssumptionViolation.requireRejectedAsInvalid(() -> table.write(invalidRows)));
        runner.runCheck(Assumption.VersionRange, this::checkVersionRange);
        runner.runCheck(Assumption.TableErrors, this::checkTableErrors);
        runner.runCheck(Assumption.WideIdentity, this::checkIdentity);
    }

    private String checkConditions() {
        table.write(List.of(createRow(0)));
        List<String> before = table.readRows();
        RowChange ifAbsent = createRow(0).addColumn("other", ColumnValue.fromLong(1));
        ifAbsent.setCondition(new Condition(RowExistenceExpectation.EXPECT_NOT_EXIST));
        RowChange ifEqual = table.createUpdate(0).put("other", ColumnValue.fromLong(1));
        Condition stale = new Condition(RowExistenceExpectation.EXPECT_EXIST);
        stale.setColumnCondition(new SingleColumnValueCondition(
                "value", SingleColumnValueCondition.CompareOperator.EQUAL, ColumnValue.fromLong(-1)));
        ifEqual.setCondition(stale);
        for (RowChange change : List.of(ifAbsent, ifEqual)) {
            TableStoreException error = requireError(() -> table.write(List.of(change)), "The write was accepted.");
            int status = error.getHttpStatus();
            boolean expected =
                    classifyError(error) == ErrorKind.CONDITION_FAILED && status == ErrorClassifier.ROW_STATUS;
            require(expected, "The service returned %s with HTTP %s.", error.getErrorCode(), status);
        }
        AssumptionViolation.requireSameElements("rows", before, table.readRows());
        return "A row condition and a column condition each failed only their own row.";
    }

    private String checkVersionRange() {
        long first = System.currentTimeMillis() - Duration.ofHours(1).toMillis();
        RowPutChange row = table.createPut(3);
        LongStream.range(first, first + 3)
                .forEach(version -> row.addColumn("value", ColumnValue.fromLong(version), version));
        table.write(List.of(row));
        List<Long> versions = new ArrayList<>();
        Consumer<RangeRowQueryCriteria> limits = range -> {
            range.setTimeRange(new TimeRange(first, first + 2));
            range.setMaxVersions(1);
        };
        Runnable read = () -> table.readRange(limits)
                .forEach(found -> found.getColumn("value").forEach(cell -> versions.add(cell.getTimestamp())));
        ReferenceClient.captureError(read).ifPresent(error -> {
            throw new AssumptionViolation("The service returned %s.".formatted(error.getErrorCode()));
        });
        boolean onlyLatest = versions.equals(List.of(first + 1));
        require(onlyLatest, "The read did not return exactly the latest version in the range.");
        return "The read returned the latest version in the range.";
    }

    private String checkTableErrors() {
        ReferenceClient sdk = table.sdk();
        CreateTableRequest create = table.buildCreateRequest(OPTIONS);
        TableStoreException duplicateError =
                requireError(() -> sdk.call(client -> client.createTable(create)), "The table was created twice.");
        TableStoreException wrongKindError = requireError(
                new SeriesTable(sdk, table.name())::describe, "The wide table was described as a time series table.");
        String observation = "The service returned %s and %s."
                .formatted(duplicateError.getErrorCode(), wrongKindError.getErrorCode());
        require(classifyError(duplicateError) == ErrorKind.ALREADY_EXISTS, observation);
        require(!classifyError(wrongKindError).isRetryable(), observation);
        return observation;
    }

    private String checkIdentity() {
        long before = table.describe().getCreationTime();
        tempTables.delete(table.name(), table.sdk());
        table.create(table.buildCreateRequest(OPTIONS));
        require(table.describe().getCreationTime() != before, "The creation time did not change.");
        return "The creation time changed.";
    }

    private RowPutChange createRow(int index) {
        return table.createPut(index).addColumn("value", ColumnValue.fromLong(index));
    }
}
