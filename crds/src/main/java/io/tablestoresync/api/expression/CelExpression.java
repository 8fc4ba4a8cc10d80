package io.tablestoresync.api.expression;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.UnsignedLong;
import dev.cel.common.CelErrorCode;
import dev.cel.common.values.CelByteString;
import dev.cel.common.values.NullValue;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelUnknownSet;
import dev.cel.runtime.CelVariableResolver;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.api.spec.FieldType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An {@link Expression} backed by a CEL program. */
record CelExpression(
        CelRuntime.Program program,
        @Nullable FieldType type,
        Map<String, ColumnAccess> accesses,
        CostLimiter.@Nullable CostModel costModel)
        implements Expression {
    /** CEL propagates an unknown through && and || like an error, without the cost of an exception. */
    private static final Optional<Object> MISSING_VALUE = Optional.of(CelUnknownSet.create(0L));

    /** Result size is bounded relative to input size, because a page buffers the results of thousands of rows. */
    private static final int BASE_RESULT_SIZE = 4096;

    private static final int MAX_GROWTH_FACTOR = 4;

    @Override
    public List<Column> getRequiredColumns() {
        return accesses.values().stream()
                .filter(ColumnAccess.Single.class::isInstance)
                .map(access -> ((ColumnAccess.Single) access).column())
                .filter(column -> !accesses.containsValue(new ColumnAccess.Presence(column, false)))
                .distinct()
                .toList();
    }

    @Override
    public boolean mayRead(Role role, Predicate<String> name) {
        return accesses.values().stream().anyMatch(access -> {
            if (access instanceof ColumnAccess.All all) {
                return all.role() == role;
            }
            Column column = ((ColumnAccess.Single) access).column();
            return column.role() == role && name.test(column.name());
        });
    }

    @Override
    public @Nullable Object evaluate(Row row) throws TransformException {
        Variables variables = new Variables(row);
        CostLimiter limiter = costModel == null ? null : new CostLimiter(costModel);
        try {
            Object result = limiter == null ? program.eval(variables) : program.trace(variables, limiter);
            if ((limiter != null && limiter.isExceeded())
                    || CostLimiter.getSize(result) > BASE_RESULT_SIZE + MAX_GROWTH_FACTOR * variables.size) {
                throw createCostLimitError();
            }
            if (result instanceof CelUnknownSet && variables.foundTypeMismatch && !variables.foundMissingValue) {
                throw new TransformException(
                        "compares a value with a literal of another type; correct the literal, or write dyn(fields.x) to treat them as unequal");
            }
            return toColumnValue(result);
        } catch (CelEvaluationException e) {
            if (limiter != null && limiter.isExceeded()) {
                throw createCostLimitError();
            }
            if (e.getErrorCode() == CelErrorCode.ATTRIBUTE_NOT_FOUND && variables.resolvedMap) {
                return null;
            }
            throw toTransformException(e.getErrorCode());
        }
    }

    private static @Nullable Object toColumnValue(Object result) throws TransformException {
        if (result instanceof Boolean || result instanceof String || result instanceof Long) {
            return result;
        }
        if (result instanceof Double number) {
            if (!Double.isFinite(number)) {
                throw new TransformException("evaluates to infinity or NaN, for example by division by zero");
            }
            return number;
        }
        if (result instanceof CelByteString bytes) {
            return bytes.toByteArray();
        }
        if (result instanceof UnsignedLong number && number.longValue() >= 0) {
            return number.longValue();
        }
        if (result instanceof CelUnknownSet || result instanceof NullValue) {
            return null;
        }
        throw new TransformException("evaluates to a value that has no column type");
    }

    /** Does not use CEL's message, which contains row values. */
    private static TransformException toTransformException(CelErrorCode code) {
        return switch (code) {
            case ITERATION_BUDGET_EXCEEDED -> createCostLimitError();
            case DIVIDE_BY_ZERO -> new TransformException("divides by zero");
            case NUMERIC_OVERFLOW -> new TransformException("computes a number that is out of range");
            case OVERLOAD_NOT_FOUND, AMBIGUOUS_OVERLOAD ->
                new TransformException(
                        "reads a value of an unsupported type; convert it with double(), int() or string()");
            case ATTRIBUTE_NOT_FOUND, INDEX_OUT_OF_BOUNDS ->
                new TransformException("looks up a key or index that does not exist");
            default -> new TransformException("passes an invalid argument to a function");
        };
    }

    private static TransformException createCostLimitError() {
        return new TransformException("exceeds the cost limit");
    }

    private final class Variables implements CelVariableResolver {
        private final Row row;
        private long size;
        private boolean resolvedMap;
        private boolean foundMissingValue;
        private boolean foundTypeMismatch;

        Variables(Row row) {
            this.row = row;
        }

        @Override
        public Optional<Object> find(String name) {
            ColumnAccess access = accesses.get(name);
            if (access instanceof ColumnAccess.Value value) {
                Object found = row.getValue(value.column());
                if (found != null && value.accepts(found)) {
                    return Optional.of(toCelValue(found));
                }
                // CEL treats values of different types as unequal, so != would select every row.
                foundTypeMismatch |= found != null;
                foundMissingValue |= found == null;
                return MISSING_VALUE;
            }
            if (access instanceof ColumnAccess.Presence presence) {
                return Optional.of(row.hasColumn(presence.column()));
            }
            if (access instanceof ColumnAccess.All all) {
                resolvedMap = true;
                Map<String, Object> values = new TreeMap<>();
                row.getColumns(all.role())
                        .forEach(column -> values.put(column.name(), toCelValue(requireNonNull(row.getValue(column)))));
                return Optional.of(values);
            }
            return Optional.empty();
        }

        private Object toCelValue(Object value) {
            Object converted = value instanceof byte[] bytes ? CelByteString.of(bytes) : value;
            size += CostLimiter.getSize(converted);
            return converted;
        }
    }
}
