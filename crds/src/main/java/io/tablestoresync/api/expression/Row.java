package io.tablestoresync.api.expression;

import io.tablestoresync.api.spec.FieldMapping.Role;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row as input to an expression. A value is a String, Long, Double, Boolean or byte array. */
public interface Row {
    boolean hasColumn(Column column);

    /** Null if the row lacks {@code column}. */
    @Nullable
    Object getValue(Column column);

    List<Column> getColumns(Role role);
}
