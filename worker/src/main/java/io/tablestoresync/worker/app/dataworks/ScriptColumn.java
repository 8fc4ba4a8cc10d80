package io.tablestoresync.worker.app.dataworks;

import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.BOOLEAN;
import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.DOUBLE;
import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.INTEGER;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import io.tablestoresync.api.spec.FieldMapping;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.api.spec.FieldType;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** An item of a reader's or writer's column list. {@code name} is empty for a constant. */
record ScriptColumn(
        ScriptNode node,
        String name,
        @Nullable FieldType type,
        boolean tag,
        @Nullable String constant) {

    static List<ScriptColumn> ofReader(ScriptNode list) {
        return list.getItems().stream().map(ScriptColumn::parseReaderColumn).toList();
    }

    static List<ScriptColumn> ofWriter(ScriptNode list) {
        return list.getItems().stream().map(ScriptColumn::parseNamed).toList();
    }

    /** Returns the mapping from the reader's column {@code source} to this writer column. */
    FieldMapping mapFrom(ScriptColumn source, @Nullable FieldType targetType, @Nullable Role role) {
        if (source.constant == null) {
            return new FieldMapping(
                    name, source.name.equals(name) ? null : source.name, null, null, targetType, role, null, null);
        }
        if ((source.type == FieldType.BINARY) != (targetType == FieldType.BINARY)) {
            throw source.node.createError("a constant must be binary in both column lists, or in neither");
        }
        return new FieldMapping(name, null, source.constant, null, targetType, role, null, null);
    }

    /** Returns {@code value} in the manifest's text format for {@code type}. */
    static String formatValue(ScriptNode value, FieldType type) {
        String text = value.getTemplate();
        if (type == FieldType.STRING || ScriptVariables.containsReference(text)) {
            return text;
        }
        String trimmed = text.strip();
        Object parsed = switch (type) {
            case INTEGER -> Longs.tryParse(trimmed.replaceFirst("^\\+", ""));
            case DOUBLE -> Doubles.tryParse(trimmed);
            case BOOLEAN -> value.isTrue();
            default -> normalizeBase64(trimmed);
        };
        if (parsed == null) {
            throw value.createError(
                    type == FieldType.BINARY ? "must be Base64" : "is not a number of the declared type");
        }
        return parsed.toString();
    }

    static FieldType parseType(ScriptNode type) {
        return switch (type.getText().toUpperCase(Locale.ROOT)) {
            case "STRING" -> FieldType.STRING;
            case "INT", "INTEGER" -> FieldType.INTEGER;
            case "DOUBLE" -> FieldType.DOUBLE;
            case "BOOL", "BOOLEAN" -> FieldType.BOOLEAN;
            case "BINARY" -> FieldType.BINARY;
            default ->
                throw type.createError("%s is not one of STRING, INT, DOUBLE, BOOL, BINARY".formatted(type.getText()));
        };
    }

    private static ScriptColumn parseNamed(ScriptNode item) {
        String name = (item.isObject() ? item.getRequired("name") : item).getText();
        if (name.equals("*") || name.isEmpty()) {
            throw item.createError(
                    "must name a column; to copy all columns, import with one and then remove fields and unlistedFields");
        }
        if (!item.isObject()) {
            return new ScriptColumn(item, name, null, false, null);
        }
        item.ignore(IgnoreCause.NO_EFFECT, "value");
        boolean tag = item.get("is_timeseries_tag").isTrue();
        boolean tagAsDocumented = item.get("isTag").isTrue();
        FieldType type = item.get("type").isSet() ? parseType(item.get("type")) : null;
        return new ScriptColumn(item, name, type, tag || tagAsDocumented, null);
    }

    private static ScriptColumn parseReaderColumn(ScriptNode item) {
        if (!item.isObject() || item.get("name").isSet() || !item.get("type").isSet()) {
            return parseNamed(item);
        }
        FieldType type = parseType(item.get("type"));
        return new ScriptColumn(
                item, "", type, item.get("is_timeseries_tag").isTrue(), formatValue(item.get("value"), type));
    }

    private static @Nullable String normalizeBase64(String text) {
        try {
            byte[] bytes = Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/'));
            return Base64.getEncoder().encodeToString(bytes);
        } catch (IllegalArgumentException e) {
            return null;
        }
    }
}
