package io.tablestoresync.worker.engine.transform;

import static io.tablestoresync.worker.engine.transform.OutputColumn.NO_INPUT;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.expression.TransformException;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.api.spec.FieldType;
import io.tablestoresync.worker.engine.transform.MappingRules.Rule;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The output columns for a list of input columns. It is independent of values, so rows share it. */
public final class Projection {
    private final MappingRules mappings;
    private final Schema schema;
    private final List<Column> inputs;
    private final Map<Column, Integer> inputIndexes = new HashMap<>();
    private final List<OutputColumn> outputs = new ArrayList<>();
    private final Map<Column, OutputColumn> mapped = new HashMap<>();
    private final BitSet movedInputs = new BitSet();
    private final BitSet collidingInputs = new BitSet();
    private final Map<Role, List<OutputColumn>> byRole;
    private final @Nullable String unmaskedColumn;
    private @Nullable String collision;

    Projection(MappingRules mappings, List<Column> inputs) {
        this.mappings = mappings;
        this.schema = mappings.schema();
        this.inputs = inputs;
        for (int input = 0; input < inputs.size(); input++) {
            inputIndexes.put(inputs.get(input), input);
        }
        mappings.rules().forEach(this::applyRule);
        Map<OutputColumn, Integer> sortOrder = computeKeySortOrder();
        for (int input = 0; input < inputs.size(); input++) {
            keepInput(input);
        }
        outputs.sort(Comparator.comparingInt(
                output -> sortOrder.getOrDefault(output, getSortOrder(output.getInputIndex()))));
        byRole = outputs.stream()
                .collect(Collectors.groupingBy(output -> output.getColumn().role()));
        unmaskedColumn = mappings.maskCheck().findUnmaskedColumn(inputs).orElse(null);
    }

    public List<Column> getInputs() {
        return inputs;
    }

    /** Key columns are in the order of a created target's key. */
    public List<OutputColumn> getOutputs(Role role) {
        return byRole.getOrDefault(role, List.of());
    }

    public Optional<OutputColumn> findOutput(Column column) {
        return getOutputs(column.role()).stream()
                .filter(output -> output.getColumn().equals(column))
                .findFirst();
    }

    /** The primary key of a wide table, or the field primary keys of a time series table. */
    public List<KeyColumn> getKeyColumns() {
        return getOutputs(Role.KEY).stream()
                .filter(output -> !schema.isTime(output.getColumn()))
                .map(output -> new KeyColumn(output.getName(), getKeyType(output)))
                .toList();
    }

    private FieldType getKeyType(OutputColumn key) {
        return key.rule != null
                ? key.rule.keyType()
                : schema.findSourceType(key.getName()).orElseThrow();
    }

    /** The tags and key columns that the output key lacks, except colliding ones, whose rows are rejected. */
    public List<String> findLostKeys() {
        BitSet retained = (BitSet) collidingInputs.clone();
        outputs.stream()
                .filter(output -> output.getColumn().role() != Role.FIELD && output.getOrigin() != null)
                .forEach(output -> retained.set(output.getInputIndex()));
        return IntStream.range(0, inputs.size())
                .filter(input -> inputs.get(input).role() != Role.FIELD && !retained.get(input))
                .mapToObj(input -> inputs.get(input).name())
                .toList();
    }

    /** For a projection of series columns only: whether a mapping may create a tag from a column of the points. */
    public boolean mayTakeTagFromPoint() {
        return getOutputs(Role.TAG).stream()
                .anyMatch(tag -> tag.getOrigin() == null
                        && mappings.mayBeInPoint(requireNonNull(tag.rule).origin()));
    }

    /** Also valid for a stream record that has only some of its row's columns. */
    public void requireNoUnmaskedColumn() throws TransformException {
        if (unmaskedColumn != null) {
            throw new TransformException("in fields, " + unmaskedColumn);
        }
    }

    public void requireNoCollision() throws TransformException {
        requireNoUnmaskedColumn();
        if (collision != null) {
            throw new TransformException(collision);
        }
    }

    /** A key column can also be read as a field. */
    int findInput(Column column) {
        Integer input = inputIndexes.get(column);
        if (input == null && column.role() == Role.FIELD) {
            input = inputIndexes.get(new Column(Role.KEY, column.name()));
        }
        return input == null ? NO_INPUT : input;
    }

    private void applyRule(Rule rule) {
        int input = rule.origin() == null ? NO_INPUT : findInput(rule.origin());
        Column from = input == NO_INPUT ? null : inputs.get(input);
        boolean absent = rule.origin() != null && from == null;
        Role role = rule.role();
        if (role == null && from != null) {
            role = schema.isTime(from) ? Role.FIELD : from.role();
        }
        if (absent) {
            rejectAmbiguousRename(rule);
        }
        if (role == null || (absent && role == Role.FIELD)) {
            return;
        }
        OutputColumn output = new OutputColumn(new Column(role, rule.name()), from, input, rule, mappings);
        mappings.checkRule(rule, output.getColumn(), from);
        if (from != null) {
            // Every point requires a time and a measurement.
            movedInputs.set(input, !schema.isTime(from) && !from.equals(Column.MEASUREMENT));
        }
        boolean hasValue = !absent || Column.POINT_COLUMNS.contains(output.getColumn()) || role == Role.KEY;
        if (hasValue && mapped.putIfAbsent(toNamespaceKey(output.getColumn()), output) != null) {
            collision = "two items of fields give the row a " + output.getColumn();
        }
        outputs.add(output);
    }

    /** If tag a is renamed to b, a series that already has b is indistinguishable from one that had a. */
    private void rejectAmbiguousRename(Rule rule) {
        Column kept = new Column(Role.TAG, rule.name());
        if ((rule.role() == null || rule.role() == Role.TAG)
                && inputIndexes.containsKey(kept)
                && !Column.POINT_COLUMNS.contains(kept)
                && !mappings.allowsCollisions()
                && mappings.rules().stream().noneMatch(other -> rule.name().equals(other.origin()))) {
            collision =
                    "the row already has %s, so it could overwrite one whose %s is renamed. Accept that with target.allow: [KeyCollisions]"
                            .formatted(kept, rule.origin());
        }
    }

    private void keepInput(int input) {
        Column column = inputs.get(input);
        if (movedInputs.get(input)
                || (column.role() == Role.FIELD && mappings.copy().transform().dropUnlisted())) {
            return;
        }
        OutputColumn conflicting = mapped.get(toNamespaceKey(column));
        if (conflicting == null) {
            outputs.add(new OutputColumn(column, column, input, null, mappings));
        } else if (column.role() != Role.KEY
                && !Column.POINT_COLUMNS.contains(column)
                && !replacesInput(conflicting, column)) {
            collidingInputs.set(input);
            String alternative = column.role() == Role.FIELD
                    ? "set unlistedFields: Drop"
                    : "replace it with a constant or expression and target.allow: [KeyCollisions]";
            collision = "the row already has %s, which an item of fields would overwrite. Rename one of them, or %s"
                    .formatted(column, alternative);
        }
    }

    /** A computed value replaces the column of its name and role. Replacing a tag can merge series. */
    private boolean replacesInput(OutputColumn output, Column input) {
        Rule rule = requireNonNull(output.rule);
        return rule.readsColumn(input)
                || (rule.origin() == null
                        && output.getColumn().equals(input)
                        && (input.role() == Role.FIELD || mappings.allowsCollisions()));
    }

    /** A new key column precedes the next source key column that {@code fields} lists, or else is last. */
    private Map<OutputColumn, Integer> computeKeySortOrder() {
        Map<OutputColumn, Integer> sortOrder = new HashMap<>();
        int next = getSortOrder(inputs.size());
        for (OutputColumn output : Lists.reverse(outputs)) {
            if (output.getColumn().role() != Role.KEY) {
                continue;
            }
            boolean wasKey = output.getOrigin() != null && output.getOrigin().role() == Role.KEY;
            int sourceIndex = wasKey ? output.getInputIndex() : inputIndexes.getOrDefault(output.getColumn(), NO_INPUT);
            boolean isNew = sourceIndex == NO_INPUT || (!wasKey && movedInputs.get(sourceIndex));
            next = isNew ? next : getSortOrder(sourceIndex);
            sortOrder.put(output, isNew ? next - 1 : next);
        }
        return sortOrder;
    }

    private static int getSortOrder(int input) {
        return 2 * input;
    }

    private int findInput(String name) {
        int input = findInput(new Column(Role.FIELD, name));
        return input != NO_INPUT ? input : findInput(new Column(Role.TAG, name));
    }

    /** Tags have their own namespace; fields and key columns share one. */
    private static Column toNamespaceKey(Column column) {
        return column.role() == Role.KEY ? new Column(Role.FIELD, column.name()) : column;
    }
}
