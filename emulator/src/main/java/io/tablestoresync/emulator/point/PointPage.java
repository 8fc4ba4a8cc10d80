package io.tablestoresync.emulator.point;

import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import io.tablestoresync.emulator.Settings;
import io.tablestoresync.emulator.point.PlainBufferWriter.Prefix;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A page of time series rows in the service's layout. The key cells of a series are encoded once, then copied. */
public final class PointPage {
    // Allocating an array per page would cost more than filling it.
    private static final ThreadLocal<PlainBufferWriter> WRITER = ThreadLocal.withInitial(PlainBufferWriter::new);

    private record Plan(FieldLayout layout, List<RowCell> keys, List<RowCell> fields) {}

    private final PlainBufferWriter writer = WRITER.get();
    private final KeySchema schema;
    private final SeriesColumns seriesColumns;
    private final Set<Field> selectedFields;
    private final Settings settings;
    private final int maxRows;
    private int rowCount;
    private @Nullable Plan plan;
    private @Nullable Series series;
    private @Nullable Prefix seriesCells;

    /** Starts a page with {@code selectedFields}, or with all fields if that set is empty. */
    public PointPage(KeySchema schema, Set<Field> selectedFields, int maxRows, Settings settings) {
        this.schema = schema;
        this.seriesColumns = new SeriesColumns(schema);
        this.selectedFields = selectedFields;
        this.maxRows = maxRows;
        this.settings = settings;
        writer.startBuffer();
    }

    /**
     * Adds a row, or skips it if it has no selected field.
     *
     * @param sortKey the sort key of the row's series, from which the hidden partition key is derived
     * @return false if the row does not fit, which ends the page
     */
    public boolean offer(Row row, long sortKey) {
        if (rowCount == maxRows) {
            return false;
        }
        Plan cells = getPlan(row.layout());
        if (cells.fields().isEmpty()
                && !selectedFields.isEmpty()
                && schema.fieldKeys().stream().noneMatch(selectedFields::contains)) {
            return true;
        }
        startRow(row.series(), sortKey);
        RowCell.writeKeys(cells.keys(), row, writer);
        RowCell.writeFields(cells.fields(), row, writer);
        writer.endRow();
        if (rowCount > 0 && writer.size() > settings.pageBytes()) {
            writer.discardRow();
            return false;
        }
        rowCount++;
        return true;
    }

    /** The encoded rows, valid until this thread starts another page. */
    public ByteString getBytes() {
        return rowCount == 0 ? ByteString.EMPTY : writer.asByteString();
    }

    private void startRow(Series next, long sortKey) {
        if (next == series && seriesCells != null) {
            writer.startRow(seriesCells);
            return;
        }
        writer.startRow();
        seriesColumns.write(next, sortKey, writer);
        series = next;
        seriesCells = writer.getRowPrefix();
    }

    private Plan getPlan(FieldLayout layout) {
        if (plan == null || plan.layout() != layout) {
            Predicate<Field> isSelected = field -> selectedFields.isEmpty() || selectedFields.contains(field);
            List<RowCell> fields = RowCell.buildFieldCells(schema, layout, isSelected, settings.fieldSuffixes());
            plan = new Plan(layout, RowCell.buildKeyCells(schema, layout), fields);
        }
        return plan;
    }
}
