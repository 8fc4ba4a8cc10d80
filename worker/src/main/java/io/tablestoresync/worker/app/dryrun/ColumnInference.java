package io.tablestoresync.worker.app.dryrun;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.google.common.base.CaseFormat;
import com.google.common.collect.Multimap;
import com.google.common.collect.Streams;
import com.google.common.collect.TreeMultimap;
import io.tablestoresync.api.resolve.TransformConfig;
import io.tablestoresync.api.status.TablePlan.Column;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.DecodedRow;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.tablestore.timeseries.TimeSeriesDescriptor;
import io.tablestoresync.worker.tablestore.wide.WideDescriptor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Infers the target's columns from its key, the spec and a row sample, because Tablestore has no field schema. */
final class ColumnInference {
    private static final String KEY = "Key";
    private static final String TAG = "Tag";
    private static final String FIELD = "Field";
    private static final String STRING = "String";

    private ColumnInference() {}

    static List<Column> inferColumns(
            TableDescriptor source, TableDescriptor target, TransformConfig transform, RowSample sample) {
        Map<String, Column> sourceColumns = collectColumns(source, sample.sourceRows);
        Map<String, Column> targetColumns = collectColumns(target, sample.rows);
        targetColumns.replaceAll((name, column) -> withOrigin(column, sourceColumns.get(name), null));
        for (TransformConfig.MappingDescription line : transform.describeMappings()) {
            Column sampled = targetColumns.get(line.target());
            Column origin = line.source() == null ? null : sourceColumns.get(line.source());
            Column typeSource = sampled != null ? sampled : origin;
            String role = sampled != null && (sampled.role().equals(KEY) || line.role() == null)
                    ? sampled.role()
                    : line.role() != null ? toPascalCase(line.role()) : origin != null ? origin.role() : FIELD;
            String type =
                    line.type() != null ? toPascalCase(line.type()) : typeSource == null ? null : typeSource.type();
            String from = line.source() == null
                    ? line.derivation()
                    : line.source().equals(line.target()) ? null : line.source();
            targetColumns.put(
                    line.target(), withOrigin(new Column(line.target(), role, type, null, null), origin, from));
        }
        return List.copyOf(targetColumns.values());
    }

    static String toPascalCase(Enum<?> constant) {
        return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, constant.name());
    }

    private static Column withOrigin(Column column, @Nullable Column origin, @Nullable String from) {
        String sourceType = origin == null || Objects.equals(origin.type(), column.type()) ? null : origin.type();
        return new Column(column.name(), column.role(), column.type(), from, sourceType);
    }

    /** Returns the key columns in schema order, then the tags and fields of {@code rows} sorted by name. */
    private static Map<String, Column> collectColumns(TableDescriptor table, List<DecodedRow> rows) {
        Map<String, Column> columns = new LinkedHashMap<>();
        getKeyColumns(table).forEach(column -> columns.put(column.name(), column));
        rows.stream()
                .flatMap(row -> requireNonNullElse(row.key().tags(), Map.<String, String>of()).keySet().stream())
                .sorted()
                .forEach(tag -> columns.putIfAbsent(tag, new Column(tag, TAG, STRING, null, null)));
        Multimap<String, String> fields = TreeMultimap.create();
        rows.stream().flatMap(row -> row.cells().stream()).forEach(cell -> fields.put(cell.name(), getTypeName(cell)));
        // A field and a tag may have the same name.
        fields.asMap().forEach((name, types) -> {
            Column existing = columns.get(name);
            columns.putIfAbsent(
                    existing != null && existing.role().equals(TAG) ? "fields." + name : name,
                    new Column(name, FIELD, String.join(" or ", types), null, null));
        });
        return columns;
    }

    private static Stream<Column> getKeyColumns(TableDescriptor table) {
        if (table instanceof WideDescriptor wide) {
            return wide.getKeySchema().stream().map(ColumnInference::toKeyColumn);
        }
        TimeSeriesDescriptor series = (TimeSeriesDescriptor) table;
        return Streams.concat(
                series.getSeriesKeys().stream().map(name -> new Column(name, KEY, STRING, null, null)),
                Stream.of(new Column("_time", KEY, "Integer", null, null)),
                series.description().getTableMeta().getFieldPrimaryKeySchemaList().stream()
                        .map(ColumnInference::toKeyColumn));
    }

    private static Column toKeyColumn(OtsInternalApi.PrimaryKeySchema column) {
        return new Column(column.getName(), KEY, toPascalCase(column.getType()), null, null);
    }

    private static String getTypeName(Cell cell) {
        Object value = requireNonNull(cell.value());
        if (value instanceof Long) {
            return "Integer";
        }
        boolean scalar = value instanceof Double || value instanceof Boolean || value instanceof String;
        return scalar ? value.getClass().getSimpleName() : "Binary";
    }
}
