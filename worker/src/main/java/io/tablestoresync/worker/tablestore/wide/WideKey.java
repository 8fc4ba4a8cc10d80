package io.tablestoresync.worker.tablestore.wide;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.api.spec.FieldType;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.transform.Conversions;
import io.tablestoresync.worker.engine.transform.KeyColumn;
import io.tablestoresync.worker.engine.transform.OutputColumn;
import io.tablestoresync.worker.engine.transform.Projection;
import io.tablestoresync.worker.tablestore.table.SdkTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The key schema of a transformed wide row, and the reverse mapping to the source's key. */
final class WideKey {
    static final int MAX_COLUMNS = 4;

    private final List<KeyColumn> source;
    private final List<KeyColumn> columns;
    private final List<String> names;

    /** For each source key column index, the index of the first target key column that has its value. */
    private final Map<Integer, Integer> targetIndexes = new HashMap<>();

    /** {@code target} is empty for a new table. The first inputs of {@code declaredProjection} are {@code source}. */
    WideKey(CopyConfig copy, List<KeyColumn> source, List<KeyColumn> target, Projection declaredProjection) {
        this.source = source;
        List<KeyColumn> transformed = declaredProjection.getKeyColumns();
        if (transformed.isEmpty() || transformed.size() > MAX_COLUMNS) {
            throw new RunFailure(
                    Reason.InvalidSpec,
                    "fields gives the rows of %s the key %s, but a key has from 1 to %d columns."
                            .formatted(copy.source(), formatKey(transformed), MAX_COLUMNS));
        }
        columns = target.isEmpty() ? transformed : target;
        if (columns.get(0).type() == FieldType.BOOLEAN) {
            throw new RunFailure(
                    Reason.InvalidSpec,
                    "fields gives the rows of %s the key %s, but the first key column cannot be a Boolean."
                            .formatted(copy.source(), formatKey(transformed)));
        }
        // With a fields list, columns are matched by name instead of by position.
        if (copy.transform().fields().isEmpty()
                ? !columns.equals(transformed)
                : !Set.copyOf(columns).equals(Set.copyOf(transformed))) {
            throw new RunFailure(
                    Reason.IncompatibleTarget,
                    "The key of %s is %s, but that of %s is %s. Copy to a new table, or map the columns in fields."
                            .formatted(copy.target(), formatKey(columns), copy.source(), formatKey(transformed)));
        }
        names = columns.stream().map(KeyColumn::name).toList();
        declaredProjection.getOutputs(Role.KEY).stream()
                .filter(output ->
                        output.getInputIndex() != OutputColumn.NO_INPUT && output.getInputIndex() < source.size())
                .forEach(output -> targetIndexes.putIfAbsent(output.getInputIndex(), names.indexOf(output.getName())));
    }

    List<KeyColumn> getColumns() {
        return columns;
    }

    boolean equalsSourceKey() {
        return columns.equals(source)
                && IntStream.range(0, source.size())
                        .allMatch(column -> targetIndexes.getOrDefault(column, -1) == column);
    }

    /** Whether a source row can have a field with the name of a target key column. */
    boolean hasNewNames() {
        return !source.stream().map(KeyColumn::name).toList().containsAll(names);
    }

    List<String> getNames() {
        return names;
    }

    /** Requires that every source key column is in the target key. */
    Optional<List<Cell>> toSourceKey(List<Cell> targetKey) {
        List<Cell> key = new ArrayList<>();
        for (KeyColumn column : source) {
            Object transformed = requireNonNull(
                    targetKey.get(requireNonNull(targetIndexes.get(key.size()))).value());
            Object value = Conversions.convert(SdkTypes.fromCellValue(transformed), column.type());
            if (value == null) {
                return Optional.empty();
            }
            key.add(Cell.of(column.name(), SdkTypes.toCellValue(value)));
        }
        return Optional.of(key);
    }

    private static String formatKey(List<KeyColumn> key) {
        return key.stream()
                .map(column ->
                        column.name() + " " + Ascii.toLowerCase(column.type().name()))
                .collect(Collectors.joining(", ", "(", ")"));
    }
}
