package io.tablestoresync.worker.engine.transform;

import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.expression.Expression;
import io.tablestoresync.api.expression.Row;
import io.tablestoresync.api.expression.TransformException;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.TransformConfig;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.worker.engine.connector.RunFailure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The filter and mappings of one table, of either kind. Thread-safe. An unsupported spec throws {@link RunFailure}: in
 * the constructor if the schema reveals it, otherwise for the first row that does.
 */
public final class RowMapper {
    private final @Nullable Expression filter;
    private final MappingRules mappings;

    public RowMapper(CopyConfig copy, Schema schema) {
        TransformConfig config = copy.transform();
        filter = config.filter() == null ? null : config.compile(config.filter());
        mappings = MappingRules.compile(copy, schema);
        if (schema.isTimeSeries() && copy.readsStream() && filtersByField()) {
            throw mappings.createInvalidSpecFailure(
                    "source.filter depends on a field, and a point that stops matching cannot be deleted from the"
                            + " target. Filter by measurement, dataSource, tags, time or key, or use mode: Full");
        }
    }

    public Projection createProjection(List<Column> columns) {
        return new Projection(mappings, columns);
    }

    /** A comparison with a missing value excludes the row. */
    public boolean matchesFilter(Row row) throws TransformException {
        Object result;
        try {
            result = filter == null ? true : filter.evaluate(row);
        } catch (TransformException e) {
            throw new TransformException("the filter " + e.getMessage());
        }
        if (result != null && !(result instanceof Boolean)) {
            throw new TransformException("the filter returns neither true nor false");
        }
        return Boolean.TRUE.equals(result);
    }

    public boolean filtersByField() {
        return mappings.readsFields(filter);
    }

    /** Whether the validity of a mapping depends on whether its source is a field or a tag. */
    public boolean dependsOnRoles() {
        return mappings.rules().stream()
                .filter(rule -> rule.origin() != null)
                .anyMatch(rule -> rule.role() != null
                        || mappings.schema().findViolatedNameRule(new Column(Role.FIELD, rule.name())) != null);
    }
}
