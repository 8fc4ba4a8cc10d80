package io.tablestoresync.worker.engine.transform;

import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.Glob;
import io.tablestoresync.api.spec.FieldMapping;
import io.tablestoresync.api.spec.FieldMapping.Role;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A source column that the spec reads, and that some row must therefore have.
 *
 * @param path the spec field that names it
 * @param role null if any role matches, as for {@code sourceField}
 */
public record ColumnReference(String path, @Nullable Role role, String name) {
    private static final String FILTER_PATH = "source.filter";

    /** The references that apply to the source table of {@code copy}. {@code items} is the whole {@code spec.fields}. */
    public static Set<ColumnReference> listReferences(List<FieldMapping> items, CopyConfig copy) {
        Set<ColumnReference> references = new LinkedHashSet<>();
        for (Column column : copy.transform().getFilterColumns()) {
            references.add(new ColumnReference(FILTER_PATH, column.role(), column.name()));
        }
        String table = copy.source().table();
        for (int index = 0; index < items.size(); index++) {
            FieldMapping item = items.get(index);
            if (Boolean.TRUE.equals(item.optional())
                    || (item.tables() != null && !Glob.matchesAny(item.tables(), table))) {
                continue;
            }
            String path = "fields[" + index + "]";
            String origin = item.resolveSourceName();
            if (origin != null) {
                references.add(new ColumnReference(path, null, origin));
            } else if (item.expression() != null) {
                for (Column column : copy.transform().compile(item.expression()).getRequiredColumns()) {
                    references.add(new ColumnReference(path, column.role(), column.name()));
                }
            }
        }
        return references;
    }

    /** A key column can also be read as a field. */
    public boolean matches(Column column) {
        return column.name().equals(name)
                && (role == null || role == column.role() || (role == Role.FIELD && column.role() == Role.KEY));
    }

    public String getDisplayName() {
        return role == null ? name : new Column(role, name).toString();
    }

    /** How the spec declares that the column may be absent. */
    public String getOptOutAdvice() {
        return path.equals(FILTER_PATH)
                ? "test for it first, as in \"%s\" in %s"
                        .formatted(name, role == Role.TAG ? "tags" : role == Role.KEY ? "key" : "fields")
                : "set optional: true on the item";
    }
}
