package io.tablestoresync.worker.tablestore.wide;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.expression.TransformException;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.transform.OutputColumn;
import io.tablestoresync.worker.engine.transform.Projection;
import io.tablestoresync.worker.engine.transform.SourceRow;
import io.tablestoresync.worker.tablestore.table.SdkTypes;
import java.util.Comparator;
import java.util.List;

/** Transforms wide rows that have the same columns. A cell that keeps its name and type is never decoded. */
final class RowProjector {
    /** A wide row as input to the filter and mappings. The value of a column is its newest version. */
    record CellRow(Projection projection, CellIndex cells) implements SourceRow {
        @Override
        public Object getInputValue(int input) {
            return SdkTypes.fromCellValue(requireNonNull(cells.decodeValue(cells.findNewestCell(input))));
        }
    }

    private final Projection projection;
    private final byte[][] names;
    private final List<OutputColumn> key;
    private final List<OutputColumn> fields;

    RowProjector(Projection projection, List<String> keyOrder) {
        this.projection = projection;
        names = projection.getInputs().stream()
                .map(column -> column.name().getBytes(UTF_8))
                .toArray(byte[][]::new);
        key = projection.getOutputs(Role.KEY).stream()
                .sorted(Comparator.comparingInt(output -> keyOrder.indexOf(output.getName())))
                .toList();
        fields = projection.getOutputs(Role.FIELD).stream()
                .sorted(Comparator.comparing(output -> output.getName()))
                .toList();
    }

    static boolean isFromField(Projection projection, OutputColumn output) {
        return output.getInputIndex() != OutputColumn.NO_INPUT
                && projection.getInputs().get(output.getInputIndex()).role() == Role.FIELD;
    }

    boolean matchesColumns(CellIndex cells) {
        return cells.hasColumns(names);
    }

    CellRow toSourceRow(CellIndex cells) {
        return new CellRow(projection, cells);
    }

    /**
     * A computed value gets the row's newest version, so that a replay writes an identical cell.
     *
     * @param wholeRow false for a change: computed fields are omitted, and an inconvertible value is kept unchanged
     */
    WideRow project(WideRow original, CellRow row, boolean wholeRow) throws TransformException {
        RowBuilder builder = startWithKey(original, row);
        for (OutputColumn output : fields) {
            if (isFromField(projection, output)) {
                addVersions(output, row.cells(), builder, wholeRow);
            } else if (wholeRow) {
                Object value = output.evaluate(row);
                if (value != null) {
                    long version = row.cells().getNewestVersion();
                    builder.add(new Cell(output.getName(), SdkTypes.toCellValue(value), version));
                }
            }
        }
        return builder.build();
    }

    private RowBuilder startWithKey(WideRow original, CellRow row) throws TransformException {
        RowBuilder builder = new RowBuilder(original);
        for (OutputColumn output : key) {
            if (isUnchanged(projection, output)) {
                builder.add(row.cells(), row.cells().getFirstCell(output.getInputIndex()));
            } else {
                builder.add(Cell.of(output.getName(), SdkTypes.toCellValue(requireNonNull(output.evaluate(row)))));
            }
        }
        builder.endKey();
        return builder;
    }

    private void addVersions(OutputColumn output, CellIndex cells, RowBuilder builder, boolean strict)
            throws TransformException {
        boolean unchanged = isUnchanged(projection, output);
        int column = output.getInputIndex();
        for (int cell = cells.getFirstCell(column); cell < cells.getFirstCell(column + 1); cell++) {
            if (unchanged) {
                builder.add(cells, cell);
            } else {
                Object value = cells.decodeValue(cell);
                Object converted =
                        value == null || !output.convertsType() ? value : convertValue(value, output, strict);
                builder.add(new Cell(output.getName(), converted, cells.getVersion(cell)));
            }
        }
    }

    private static Object convertValue(Object value, OutputColumn output, boolean strict) throws TransformException {
        try {
            return SdkTypes.toCellValue(output.convert(SdkTypes.fromCellValue(value)));
        } catch (TransformException e) {
            if (strict) {
                throw e;
            }
            return value;
        }
    }

    static boolean isUnchanged(Projection projection, OutputColumn output) {
        return output.getInputIndex() != OutputColumn.NO_INPUT
                && !output.convertsType()
                && projection.getInputs().get(output.getInputIndex()).equals(output.getColumn());
    }
}
