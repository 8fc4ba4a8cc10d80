package io.tablestoresync.worker.engine.transform;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.expression.Expression;
import io.tablestoresync.api.expression.Row;
import io.tablestoresync.api.expression.TransformException;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.api.spec.FieldType;
import io.tablestoresync.worker.engine.transform.MappingRules.Rule;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One column of a transformed row, and the source of its value. */
public final class OutputColumn {
    public static final int NO_INPUT = -1;

    /** A row whose values can also be read by input index. */
    public interface InputRow extends Row {
        Object getInputValue(int input);
    }

    private final Column column;
    private final @Nullable Column origin;
    private final int input;
    final @Nullable Rule rule;
    private final Map<FieldType, FieldType> typeMappings;
    private final @Nullable FieldType type;
    private final boolean required;

    /** {@code rule} is null for a column that is kept without being listed. */
    OutputColumn(Column column, @Nullable Column origin, int input, @Nullable Rule rule, MappingRules mappings) {
        this.column = column;
        this.origin = origin;
        this.input = input;
        this.rule = rule;
        this.typeMappings = (column.role() == Role.FIELD && !isConstant()) ? mappings.typeMappings() : Map.of();
        this.required = column.role() == Role.KEY || Column.POINT_COLUMNS.contains(column);
        this.type = rule == null
                ? null
                : switch (column.role()) {
                    case FIELD -> rule.type();
                    case TAG -> FieldType.STRING;
                    case KEY -> rule.keyType();
                };
    }

    public Column getColumn() {
        return column;
    }

    public String getName() {
        return column.name();
    }

    /** The source column; null for a computed or missing value. */
    public @Nullable Column getOrigin() {
        return origin;
    }

    /** The index of the source column, or {@link #NO_INPUT}. */
    public int getInputIndex() {
        return input;
    }

    public boolean isConstant() {
        return rule != null && rule.constant() != null;
    }

    public FieldType getOutputType(FieldType inputType) {
        return type != null ? type : typeMappings.getOrDefault(inputType, inputType);
    }

    public boolean convertsType() {
        return type != null || !typeMappings.isEmpty();
    }

    /** Null if the row is copied without this column. */
    public @Nullable Object evaluate(InputRow row) throws TransformException {
        Object value = input != NO_INPUT ? row.getInputValue(input) : computeValue(row);
        if (value == null && required) {
            throw new TransformException(
                    "the row has no value for %s, which is part of the key".formatted(column.name()));
        }
        return value == null ? null : convert(value);
    }

    public Object convert(Object value) throws TransformException {
        FieldType from = Conversions.getType(value);
        FieldType to = getOutputType(from);
        Object converted = Conversions.convert(value, to);
        if (converted == null) {
            throw new TransformException("the value for %s cannot be converted from %s to %s without loss"
                    .formatted(column.name(), Conversions.getTypeName(from), Conversions.getTypeName(to)));
        }
        return converted;
    }

    private @Nullable Object computeValue(InputRow row) throws TransformException {
        Expression expression = requireNonNull(rule).expression();
        try {
            return expression == null ? rule.constant() : expression.evaluate(row);
        } catch (TransformException e) {
            throw new TransformException("the expression for " + column.name() + " " + e.getMessage());
        }
    }
}
