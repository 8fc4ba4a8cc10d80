package io.tablestoresync.emulator.wide;

import com.alicloud.openservices.tablestore.model.ColumnValue;
import java.util.List;

/** A wide row as it is stored, or the part of it that a read selects. */
public record WideRow(RowKey key, Columns columns) {
    /** Returns the value of a key column, or the values of an attribute column, newest first. */
    List<ColumnValue> getValues(String name) {
        return key.cells().stream()
                .filter(cell -> cell.getCellName().equals(name))
                .findAny()
                .map(cell -> List.of(Cells.getValue(cell)))
                .orElseGet(() -> columns.getValues(name));
    }

    public long getDataSize() {
        return Cells.getDataSize(key.cells()) + Cells.getDataSize(columns.cells());
    }
}
