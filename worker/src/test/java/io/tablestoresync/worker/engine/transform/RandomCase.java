package io.tablestoresync.worker.engine.transform;

import io.tablestoresync.worker.engine.transform.Model.Formula;
import io.tablestoresync.worker.engine.transform.Model.Mapping;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;

/** A random table and spec. The time of a point, or key column id of a wide row, makes each key unique. */
final class RandomCase {
    private static final List<String> FIELDS = List.of("f0", "f1", "f2", "f3");
    private static final List<String> TAGS = List.of("t0", "t1");
    private static final List<String> KEY_TYPES = List.of("String", "Integer", "Binary");

    final Map<String, String> keyTypes = new LinkedHashMap<>();
    final List<ModelRow> rows = new ArrayList<>();
    final boolean tagHasColumn;
    final Model model;

    private final Random random;
    private final boolean points;

    RandomCase(long seed, boolean points) {
        this.random = new Random(seed);
        this.points = points;
        tagHasColumn = random.nextBoolean();
        if (random.nextBoolean()) {
            keyTypes.put("k0", pick(KEY_TYPES));
        }
        if (!points) {
            keyTypes.put("id", "Integer");
        }
        for (int index = 0; index < 60; index++) {
            rows.add(createRow(index));
        }
        List<Mapping> mappings = createMappings();
        boolean losesKey = mappings.stream()
                .anyMatch(mapping -> "Field".equals(mapping.role())
                        && mapping.origin() != null
                        && !mapping.origin().startsWith("f"));
        model = new Model(
                points,
                random.nextBoolean() ? createFilter() : null,
                mappings,
                random.nextInt(3) == 0,
                random.nextInt(3) == 0 ? Map.of(pick(Model.TYPES), pick(Model.TYPES)) : Map.of(),
                losesKey);
    }

    /** The first row has every column, so that no filter is rejected as a typo. */
    private ModelRow createRow(int index) {
        ModelRow row = new ModelRow();
        if (points) {
            row.key().put("_time", 1000L * index);
            row.tags()
                    .putAll(Map.of(
                            "_m_name",
                            "m",
                            "_data_source",
                            "host" + random.nextInt(2),
                            "t0",
                            pick(List.of("1", "true"))));
            if (index == 0 || random.nextBoolean()) {
                row.tags().put("t1", "0");
            }
        }
        keyTypes.forEach(
                (name, type) -> row.key().put(name, name.equals("id") ? (Object) (long) index : pickValue(type)));
        for (String field : FIELDS) {
            boolean hasField = index == 0
                    || random.nextInt(4) > 0
                    || (field.equals("f3") && row.fields().isEmpty());
            for (int version = 0; hasField && version < (points ? 1 : 1 + random.nextInt(2)); version++) {
                // Most values of a field have one type, so that not every row is rejected.
                String type = random.nextInt(4) > 0 ? Model.TYPES.get(FIELDS.indexOf(field)) : pick(Model.TYPES);
                row.put(field, points ? 0 : WideTestEnvironment.BASE_VERSION + random.nextInt(5), pickValue(type));
            }
        }
        return row;
    }

    private List<Mapping> createMappings() {
        List<String> origins = new ArrayList<>(FIELDS);
        origins.addAll(keyTypes.keySet());
        origins.addAll(points ? TAGS : List.of());
        Map<String, Mapping> byName = new LinkedHashMap<>();
        int keysLeft = 2;
        for (int count = 1 + random.nextInt(5); count > 0; count--) {
            String origin = random.nextInt(3) > 0 ? pick(origins) : null;
            String role = "id".equals(origin) || random.nextBoolean()
                    ? null
                    : pick(points ? List.of("Field", "Tag", "Key") : List.of("Field", "Key"));
            boolean constant = origin == null && random.nextBoolean();
            String outputRole = Model.getRole(new Mapping("", origin, null, null, role, null));
            String name = origin != null && random.nextInt(4) == 0
                    ? origin
                    : outputRole.equals("Field") && random.nextInt(3) == 0 ? pick(FIELDS) : "n" + count;
            if (!outputRole.equals("Key") || keysLeft-- > 0) {
                byName.put(
                        name,
                        new Mapping(
                                name,
                                origin,
                                constant ? "1" : null,
                                origin == null && !constant ? createExpression() : null,
                                role,
                                pickType(outputRole, constant)));
            }
        }
        return List.copyOf(byName.values());
    }

    private String pickType(String role, boolean constant) {
        if (role.equals("Tag") || (role.equals("Field") && random.nextBoolean())) {
            return null;
        }
        return constant
                ? pick(role.equals("Key") ? List.of("String", "Integer") : List.of("String", "Integer", "Double"))
                : pick(role.equals("Key") ? KEY_TYPES : Model.TYPES);
    }

    private Formula createFilter() {
        String field = pick(FIELDS);
        Formula above = new Formula(
                "fields.%s > 0".formatted(field),
                row -> toDouble(row.getNewestValue(field)) == null ? null : toDouble(row.getNewestValue(field)) > 0);
        return pick(
                points
                        ? List.of(
                                above,
                                createHasFormula(field),
                                new Formula(
                                        "tags.t1 == '0' && tags.t0 != 'true'",
                                        row -> row.tags().containsKey("t1")
                                                && !row.tags().get("t0").equals("true")),
                                new Formula(
                                        "time < 40000", row -> (Long) row.key().get("_time") < 40000))
                        : List.of(
                                above,
                                createHasFormula(field),
                                new Formula(
                                        "key.id % 3 != 0",
                                        row -> (Long) row.key().get("id") % 3 != 0)));
    }

    private Formula createExpression() {
        String field = pick(FIELDS);
        return random.nextBoolean()
                ? createHasFormula(field)
                : new Formula("fields['%s']".formatted(field), row -> row.getNewestValue(field));
    }

    private static Formula createHasFormula(String field) {
        return new Formula(
                "has(fields.%s)".formatted(field), row -> row.fields().containsKey(field));
    }

    private static Double toDouble(Object value) {
        if (value != null && !(value instanceof Number)) {
            throw new Model.RejectedException();
        }
        return value == null ? null : ((Number) value).doubleValue();
    }

    private Object pickValue(String type) {
        return pick(Model.EQUIVALENT_VALUES.stream()
                .filter(line -> !type.equals("Double") || !line.contains("007"))
                .map(line -> line.get(Model.TYPES.indexOf(type)))
                .filter(Objects::nonNull)
                .toList());
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
