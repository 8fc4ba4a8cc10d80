package io.tablestoresync.api.expression;

import com.google.common.collect.Maps;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.api.spec.FieldType;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A type-checked CEL expression over a row. Thread-safe. The CEL classes are loaded by the first compilation. */
public interface Expression {
    /** Throws {@link InvalidExpressionException}. {@code values} maps each {@code ${name}} placeholder to its value. */
    static Expression of(String text, Map<String, String> values) {
        return ExpressionCompiler.compile(text, getReferencedValues(text, values));
    }

    /** The entries of {@code values} that {@code text} references. */
    static Map<String, String> getReferencedValues(String text, Map<String, String> values) {
        return Map.copyOf(Maps.filterKeys(values, name -> text.contains("${" + name + "}")));
    }

    /** Null if the type depends on the row. */
    @Nullable
    FieldType type();

    /** The columns that must exist in at least one row, in source order. */
    List<Column> getRequiredColumns();

    /** Whether the expression may read a column that matches {@code namePredicate}. A dynamic lookup matches all. */
    boolean mayRead(Role role, Predicate<String> namePredicate);

    /** Returns null if the result depends on a column that {@code row} lacks. */
    @Nullable
    Object evaluate(Row row) throws TransformException;
}
