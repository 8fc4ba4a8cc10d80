package io.tablestoresync.worker.app.selftest;

import static io.tablestoresync.worker.app.selftest.AssumptionViolation.require;

import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.DefinedColumnType;
import com.alicloud.openservices.tablestore.model.IndexMeta;
import com.alicloud.openservices.tablestore.model.RowChange;
import com.alicloud.openservices.tablestore.model.RowDeleteChange;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.RowUpdateChange;
import com.alicloud.openservices.tablestore.model.StreamSpecification;
import com.alicloud.openservices.tablestore.model.TableOptions;
import java.util.List;

/** Copies edge-case wide rows with the worker, and compares the tables through the {@link ReferenceClient}. */
record WideCopyChecks(WideTable source, WideTable target, WorkerDriver driver) {
    private static final int ROW_COUNT = 250;
    private static final int INDEXED_ROW_COUNT = 20;
    private static final int MAX_VERSIONS = 5;
    private static final long OLD_MILLIS = 1_000_000_000_000L;
    private static final long MAX_DEVIATION_SECONDS = Long.MAX_VALUE / 1_000_000;

    void run(CheckRunner runner) {
        var definition = source.buildCreateRequest(new TableOptions(-1, MAX_VERSIONS, MAX_DEVIATION_SECONDS));
        definition.setStreamSpecification(new StreamSpecification(true, 24));
        source.create(definition);
        source.write(0, ROW_COUNT, this::createRow);
        writeOversizedRows();

        if (runner.runCheck(Assumption.WideFullCopy, this::checkFullCopy)) {
            runner.runCheck(Assumption.WideStreamCopy, this::checkStreamCopy);
            runner.runCheck(Assumption.WideRepair, this::checkRepair);
        }
    }

    /** Copies a table with a secondary index, and reports whether such a table accepts explicit cell versions. */
    String checkIndexedCopy() {
        var definition = source.buildCreateRequest(new TableOptions(-1, 1));
        definition.getTableMeta().addDefinedColumn("indexed", DefinedColumnType.INTEGER);
        IndexMeta index = new IndexMeta(source.name() + "_index");
        index.addPrimaryKeyColumn("indexed");
        definition.addIndex(index);
        source.create(definition);
        source.write(0, INDEXED_ROW_COUNT, this::createIndexedRow);

        driver.runFullCopy(source.name(), target.name());

        require(target.describe().getIndexMeta().size() == 1, "The target has no index.");
        AssumptionViolation.requireSameElements("rows", source.readRows(), target.readRows());
        var versioned = source.createPut(0).addColumn("other", EdgeCaseValues.getValue(0), System.currentTimeMillis());
        boolean rejected = ReferenceClient.captureError(() -> source.write(List.of(versioned)))
                .isPresent();
        return "%d rows are equal. An indexed table %s cells with explicit versions."
                .formatted(INDEXED_ROW_COUNT, rejected ? "rejects" : "accepts");
    }

    private String checkFullCopy() {
        driver.runFullCopy(source.name(), target.name());
        return compareRows();
    }

    private String checkStreamCopy() {
        driver.runIncrementalCopy(source.name(), target.name(), () -> {
            source.write(ROW_COUNT - 60, ROW_COUNT + 20, index -> createChange(index, index));
            source.write(ROW_COUNT - 60, ROW_COUNT + 20, index -> createChange(index, index + 1));
        });
        return compareRows();
    }

    private String checkRepair() {
        target.write(2, 12, target::createPut);
        driver.runRepair(source.name(), target.name());
        return compareRows();
    }

    private String compareRows() {
        List<String> rows = source.readRows();
        require(rows.size() >= ROW_COUNT - 60, "The source returned only %s of its rows.", rows.size());
        AssumptionViolation.requireSameElements("rows", rows, target.readRows());
        return "%d rows are equal.".formatted(rows.size());
    }

    private RowPutChange createIndexedRow(int index) {
        RowPutChange row = source.createPut(index).addColumn("indexed", ColumnValue.fromLong(index));
        return row.addColumn("other", EdgeCaseValues.getValue(index));
    }

    /** Some rows have no cells. */
    private RowPutChange createRow(int index) {
        RowPutChange row = source.createPut(index);
        for (int cell = 0; cell < index % 7; cell++) {
            row.addColumn("c" + cell / 3, EdgeCaseValues.getValue(index + cell), OLD_MILLIS + cell % 3);
        }
        return index % 10 == 1
                ? row.addColumn("Empty", ColumnValue.fromString(""))
                        .addColumn("empty", ColumnValue.fromBinary(new byte[0]))
                : row;
    }

    /** Writes one row that exceeds the column limit of a single write, and one that exceeds its size limit. */
    private void writeOversizedRows() {
        for (int part = 0; part < 3; part++) {
            RowUpdateChange columns = source.createUpdate(1);
            for (int column = 0; column < 400; column++) {
                columns.put("p" + part + "_" + column, EdgeCaseValues.getValue(column));
            }
            ColumnValue large = EdgeCaseValues.createBinary(1_500_000 + part);
            source.write(List.of(columns, source.createUpdate(2).put("large" + part, large)));
        }
    }

    private RowChange createChange(int index, int kind) {
        RowUpdateChange update = source.createUpdate(index);
        return switch (kind % 5) {
            case 0 -> new RowDeleteChange(source.name(), WideTable.createKey(index));
            case 1 -> update.put("c1", EdgeCaseValues.getValue(kind));
            case 2 -> update.deleteColumn("c0", OLD_MILLIS + 1).put("c2", EdgeCaseValues.getValue(kind), OLD_MILLIS);
            case 3 -> update.deleteColumns("c1");
            default -> source.createPut(index).addColumn("fresh", EdgeCaseValues.getValue(kind));
        };
    }
}
