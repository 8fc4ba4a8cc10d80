package io.tablestoresync.worker.engine.transform;

import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.spec.FieldMapping.Role;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source row whose values are decoded on demand. Its column indexes are the input indexes of its projection. */
public interface SourceRow extends OutputColumn.InputRow {
    Projection projection();

    @Override
    default boolean hasColumn(Column column) {
        return projection().findInput(column) != OutputColumn.NO_INPUT;
    }

    @Override
    default @Nullable Object getValue(Column column) {
        int input = projection().findInput(column);
        return input == OutputColumn.NO_INPUT ? null : getInputValue(input);
    }

    @Override
    default List<Column> getColumns(Role role) {
        return projection().getInputs().stream()
                .filter(column -> column.role() == role && !Column.POINT_COLUMNS.contains(column))
                .toList();
    }
}
