package io.tablestoresync.api.resolve;

import static io.tablestoresync.api.resolve.SpecAssert.require;
import static io.tablestoresync.api.resolve.SpecAssert.requireMatch;
import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.expression.Literals;
import io.tablestoresync.api.spec.FieldMapping;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.api.spec.FieldType;
import io.tablestoresync.api.spec.NamePatterns;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The checks of one item of {@code fields} that are independent of the table kind. */
final class FieldRules {
    private record NameRule(String pattern, String description) {}

    private FieldRules() {}

    /** {@code expressionType} is null if the item has no expression, or its type is dynamic. */
    static void check(String path, FieldMapping field, @Nullable FieldType expressionType) {
        checkNames(path, field);
        Column pointColumn = Column.findPointColumn(field.name()).orElse(null);
        Role role = pointColumn != null ? pointColumn.role() : field.role();
        FieldType type = field.type();
        if (pointColumn != null) {
            require(path + ".role", field.role() != Role.FIELD, field.name() + " is always part of a point's key");
        }
        if (Column.TIME.equals(pointColumn)) {
            boolean isInteger = type == null || type == FieldType.INTEGER;
            require(path + ".type", isInteger, "_time must be an Integer, in microseconds");
        } else if (role == Role.TAG) {
            require(path + ".type", type == null || type == FieldType.STRING, "a tag must be a String");
        } else if (role == Role.KEY) {
            boolean isDouble = (type != null ? type : expressionType) == FieldType.DOUBLE;
            require(path + ".type", !isDouble, "a key column must be a String, an Integer, Binary or a Boolean");
        }
        if (field.value() != null && Literals.parseConstant(field) == null) {
            String expected = describeType(requireNonNullElse(type, FieldType.STRING));
            throw new InvalidSpecException(path + ".value", "'%s' is not %s".formatted(field.value(), expected));
        }
        if (role == Role.TAG && pointColumn == null) {
            String expected = "the value of a tag: 1 to 512 characters, with no \" or =";
            requireMatch(path + ".value", field.value(), NamePatterns.TAG_VALUE, expected);
        }
    }

    private static void checkNames(String path, FieldMapping field) {
        require(path + ".sourceField", !"".equals(field.sourceField()), "is empty");
        boolean readsAllTags = "_tags".equals(field.resolveSourceName());
        require(path + ".sourceField", !readsAllTags, "_tags is not a single value; specify a tag name");
        NameRule rule = switch (requireNonNullElse(field.role(), Role.FIELD)) {
            case TAG -> new NameRule(NamePatterns.TAG, "a tag: printable ASCII, with no space, \" or =");
            case KEY ->
                new NameRule(NamePatterns.KEY_COLUMN, "a key column: letters, digits and _, with no leading digit");
            case FIELD -> new NameRule(NamePatterns.FIELD, "a field: 1 to 255 characters, with no leading #");
        };
        requireMatch(path + ".name", field.name(), rule.pattern(), "the name of " + rule.description());
        for (String name : List.of(field.name(), requireNonNullElse(field.sourceField(), ""))) {
            String problem = "'%s' cannot contain a parameter; only value and expression can".formatted(name);
            require(path, !name.contains("${"), problem);
        }
    }

    private static String describeType(FieldType type) {
        return switch (type) {
            case STRING -> "a String";
            case INTEGER -> "an Integer: a whole number of 64 bits";
            case DOUBLE -> "a Double: a number of up to about 16 digits";
            case BOOLEAN -> "a Boolean: true or false";
            case BINARY -> "Binary: Base64 text";
        };
    }
}
