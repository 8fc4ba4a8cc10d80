package io.tablestoresync.api.expression;

import io.tablestoresync.api.spec.FieldMapping.Role;
import java.util.Set;

/** One access of an expression to a row. */
sealed interface ColumnAccess {
    sealed interface Single extends ColumnAccess {
        Column column();
    }

    /** {@code comparableTypes} is empty unless the value is tested for equality with literals. */
    record Value(Column column, Set<Class<?>> comparableTypes) implements Single {
        Value(Column column) {
            this(column, Set.of());
        }

        boolean accepts(Object value) {
            return comparableTypes.isEmpty() || comparableTypes.contains(value.getClass());
        }
    }

    /** {@code required} is false for {@code "x" in fields}, whose column may be absent from all rows. */
    record Presence(Column column, boolean required) implements Single {}

    record All(Role role) implements ColumnAccess {}
}
