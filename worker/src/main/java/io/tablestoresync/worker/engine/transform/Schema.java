package io.tablestoresync.worker.engine.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.api.spec.FieldType;
import io.tablestoresync.api.spec.NamePatterns;
import io.tablestoresync.worker.engine.connector.TableKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The declared columns of a source and its target.
 *
 * @param sourceKey the primary key of a wide table, or the field primary keys of a time series table
 * @param definedTypes the source's fields that have a declared type
 * @param targetKey empty if the target does not exist yet
 */
public record Schema(
        TableKind kind, List<KeyColumn> sourceKey, Map<String, FieldType> definedTypes, List<KeyColumn> targetKey) {
    private static final Pattern POINT_FIELD =
            Pattern.compile("(?!(_tags|_meta_update_time|_attributes)$)[a-z_][a-z0-9_]{0,127}");
    private static final Pattern KEY_COLUMN = Pattern.compile(NamePatterns.KEY_COLUMN);
    private static final Pattern TAG = Pattern.compile(NamePatterns.TAG);
    private static final int MAX_WIDE_NAME_BYTES = 255;

    boolean isTimeSeries() {
        return kind == TableKind.TIME_SERIES;
    }

    boolean isKey(String name) {
        return findType(sourceKey, name).isPresent();
    }

    Optional<FieldType> findSourceType(String name) {
        return isTimeSeries() && name.equals(Column.TIME.name())
                ? Optional.of(FieldType.INTEGER)
                : findType(sourceKey, name).or(() -> Optional.ofNullable(definedTypes.get(name)));
    }

    Optional<FieldType> findTargetKeyType(String name) {
        return findType(targetKey, name);
    }

    boolean isTime(Column column) {
        return isTimeSeries() && column.equals(Column.TIME);
    }

    /** Describes the allowed names if the name of {@code column} is invalid; otherwise null. */
    @Nullable
    String findViolatedNameRule(Column column) {
        String name = column.name();
        if (column.role() == Role.TAG) {
            return TAG.matcher(name).matches() ? null : "printable ASCII, with no space, \" or =";
        }
        if (isTimeSeries()) {
            return POINT_FIELD.matcher(name).matches()
                    ? null
                    : "up to 128 lower case letters, digits and _, with no leading digit, and not a reserved name";
        }
        if (column.role() == Role.KEY) {
            return KEY_COLUMN.matcher(name).matches() ? null : "letters, digits and _, with no leading digit";
        }
        return name.getBytes(UTF_8).length <= MAX_WIDE_NAME_BYTES ? null : "up to " + MAX_WIDE_NAME_BYTES + " bytes";
    }

    private static Optional<FieldType> findType(List<KeyColumn> key, String name) {
        return key.stream()
                .filter(column -> column.name().equals(name))
                .findAny()
                .map(KeyColumn::type);
    }
}
