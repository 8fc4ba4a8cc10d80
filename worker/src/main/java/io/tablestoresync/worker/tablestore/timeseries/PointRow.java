package io.tablestoresync.worker.tablestore.timeseries;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.worker.engine.transform.Projection;
import io.tablestoresync.worker.engine.transform.SourceRow;
import io.tablestoresync.worker.tablestore.codec.PointBatch;
import io.tablestoresync.worker.tablestore.table.SdkTypes;
import java.util.ArrayList;
import java.util.List;

/**
 * A point as input to the filter and mappings. Its columns are the parts of its series, its time, and then the fields
 * of its layout. One instance is reused for all rows that share a projection.
 */
final class PointRow implements SourceRow {
    private final PointBatch points;
    private final Projection projection;
    private final int timeInput;
    private int row;
    private boolean pointRead;

    PointRow(PointBatch points, Projection projection) {
        this.points = points;
        this.projection = projection;
        this.timeInput = projection.getInputs().indexOf(Column.TIME);
    }

    /** The first {@code keyCount} of {@code fields} are field primary keys. */
    static List<Column> listColumns(List<String> tagNames, List<String> fields, int keyCount) {
        List<Column> columns = new ArrayList<>(SeriesRow.listColumns(tagNames));
        columns.add(Column.TIME);
        for (int i = 0; i < fields.size(); i++) {
            columns.add(new Column(i < keyCount ? Role.KEY : Role.FIELD, fields.get(i)));
        }
        return columns;
    }

    void moveTo(int rowIndex) {
        row = rowIndex;
    }

    /** The layout index of {@code input}; negative if it is not a field. */
    int getFieldIndex(int input) {
        return input - timeInput - 1;
    }

    /**
     * Whether the time or a field value was read since the last call. If not, the computed result holds for every point
     * of the series that has the same fields.
     */
    boolean getAndClearPointRead() {
        boolean read = pointRead;
        pointRead = false;
        return read;
    }

    @Override
    public Projection projection() {
        return projection;
    }

    @Override
    public Object getInputValue(int input) {
        if (input < timeInput) {
            return new String(points.getSeries(row).getKeyPart(input), UTF_8);
        }
        pointRead = true;
        return input == timeInput
                ? points.getTimeMicros(row)
                : SdkTypes.fromCellValue(points.getValue(row, getFieldIndex(input)));
    }
}
