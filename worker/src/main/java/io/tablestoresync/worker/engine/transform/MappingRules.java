package io.tablestoresync.worker.engine.transform;

import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.expression.Expression;
import io.tablestoresync.api.expression.Literals;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.TransformConfig;
import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.spec.FieldMapping;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.api.spec.FieldType;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.connector.RunFailure;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The compiled {@code fields} and type mappings of one table. */
record MappingRules(
        CopyConfig copy, Schema schema, List<Rule> rules, Map<FieldType, FieldType> typeMappings, MaskCheck maskCheck) {
    /**
     * A compiled item of {@code fields}, with exactly one of {@code origin}, {@code constant} and {@code expression}.
     *
     * @param role null if it depends on the row's columns
     * @param keyType the type if the output is a key column
     */
    record Rule(
            String name,
            @Nullable String origin,
            @Nullable Object constant,
            @Nullable Expression expression,
            @Nullable Role role,
            @Nullable FieldType type,
            FieldType keyType) {
        static Rule of(FieldMapping field, TransformConfig config, Schema schema) {
            String name = field.name();
            String origin = field.resolveSourceName();
            Expression expression = field.expression() == null ? null : config.compile(field.expression());
            Column pointColumn =
                    schema.isTimeSeries() ? Column.findPointColumn(name).orElse(null) : null;
            FieldType type = Column.TIME.equals(pointColumn) ? FieldType.INTEGER : field.type();
            FieldType keyType = Optional.ofNullable(type)
                    .or(() -> Optional.ofNullable(origin).flatMap(schema::findSourceType))
                    .or(() -> Optional.ofNullable(expression).map(Expression::type))
                    .or(() -> schema.findTargetKeyType(name))
                    .orElse(FieldType.STRING);
            Role role = pointColumn != null ? pointColumn.role() : field.role();
            if (role == null && origin == null) {
                boolean replacesKey = schema.isKey(name)
                        && config.fields().stream().noneMatch(other -> name.equals(other.resolveSourceName()));
                role = replacesKey ? Role.KEY : Role.FIELD;
            }
            return new Rule(name, origin, Literals.parseConstant(field), expression, role, type, keyType);
        }

        boolean readsColumn(Column input) {
            return expression != null && expression.mayRead(input.role(), input.name()::equals);
        }
    }

    static MappingRules compile(CopyConfig copy, Schema schema) {
        TransformConfig config = copy.transform();
        List<Rule> rules = config.fields().stream()
                .map(field -> Rule.of(field, config, schema))
                .toList();
        Map<FieldType, FieldType> typeMappings = new EnumMap<>(FieldType.class);
        config.typeMappings().forEach(mapping -> typeMappings.put(mapping.from(), mapping.to()));
        return new MappingRules(copy, schema, rules, typeMappings, new MaskCheck(config));
    }

    /** {@code from} is null for a computed or missing value. */
    void checkRule(Rule rule, Column to, @Nullable Column from) {
        if (to.role() == Role.TAG && !schema.isTimeSeries()) {
            throw createInvalidSpecFailure(
                    "a wide table has no tags, so %s cannot have role: Tag. Use Key or Field".formatted(to.name()));
        }
        String allowedNames = to.equals(from) ? null : schema.findViolatedNameRule(to);
        if (allowedNames != null) {
            throw createInvalidSpecFailure(
                    "'%s' in fields is not a valid name for its role in this kind of table. Allowed: %s"
                            .formatted(to.name(), allowedNames));
        }
        if (to.role() == Role.KEY && rule.keyType() == FieldType.DOUBLE) {
            throw createInvalidSpecFailure("key column %s cannot be a %s. Give it type: String, Integer or Binary"
                    .formatted(to.name(), Conversions.getTypeName(rule.keyType())));
        }
        boolean fromField = from != null ? from.role() == Role.FIELD : readsFields(rule.expression());
        if (copy.readsStream() && to.role() != Role.FIELD && fromField) {
            throw createInvalidSpecFailure(
                    "%s is part of the target's key and depends on a field, so a change to that field would leave the old row behind. Use mode: Full"
                            .formatted(to.name()));
        }
    }

    /** In a stream mode, {@link #checkRule} ensures that no tag comes from a field. */
    boolean mayBeInPoint(@Nullable String origin) {
        return origin != null
                && (!copy.readsStream() || schema.findSourceType(origin).isPresent());
    }

    boolean allowsCollisions() {
        return copy.allows(DataLoss.KEY_COLLISIONS);
    }

    boolean readsFields(@Nullable Expression expression) {
        return expression != null && expression.mayRead(Role.FIELD, name -> !schema.isKey(name));
    }

    RunFailure createInvalidSpecFailure(String problem) {
        return new RunFailure(Reason.InvalidSpec, "%s: %s.".formatted(copy.source(), problem));
    }
}
