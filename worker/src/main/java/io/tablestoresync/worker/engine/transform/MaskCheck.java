package io.tablestoresync.worker.engine.transform;

import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.resolve.TransformConfig;
import io.tablestoresync.api.spec.FieldMapping;
import io.tablestoresync.api.spec.FieldMapping.Role;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Detects a constant or expression that was probably meant to replace a column, but would be added next to it. A search
 * for its name cannot detect this, because such an item may also add a new column.
 */
public final class MaskCheck {
    private final TransformConfig config;
    private final List<FieldMapping> computedItems;
    private final Set<String> listedNames;

    public MaskCheck(TransformConfig config) {
        this.config = config;
        computedItems = config.fields().stream().filter(MaskCheck::mayBeMask).toList();
        listedNames = config.fields().stream()
                .flatMap(item -> Stream.of(item.name(), item.resolveSourceName()))
                .collect(Collectors.toSet());
    }

    public boolean hasItems() {
        return !computedItems.isEmpty();
    }

    /** Describes the first of the source's {@code columns} that would be copied unmasked. */
    public Optional<String> findUnmaskedColumn(Collection<Column> columns) {
        for (FieldMapping item : computedItems) {
            for (Column column : columns) {
                if (item.role() == null && isTagOfName(column, item.name())) {
                    return Optional.of(
                            "item %s would add a field and copy %s unchanged. Set role: Tag to replace the tag, or role: Field to keep both"
                                    .formatted(item.name(), column));
                }
                if (isKeptUnlisted(column) && NearMiss.isNearMiss(item.name(), column.name()) && !readsOwnName(item)) {
                    return Optional.of(
                            "item %s does not replace the similarly named %s, which would be copied unchanged. Correct the name, or set optional: true on the item to keep both"
                                    .formatted(item.name(), column));
                }
            }
        }
        return Optional.empty();
    }

    /** A constant tag or a new key column identifies the source of merged rows. */
    private static boolean mayBeMask(FieldMapping item) {
        return item.resolveSourceName() == null
                && !Boolean.TRUE.equals(item.optional())
                && Column.findPointColumn(item.name()).isEmpty()
                && item.role() != Role.KEY
                && (item.role() != Role.TAG || item.expression() != null);
    }

    private boolean isTagOfName(Column column, String name) {
        return column.role() == Role.TAG
                && column.name().equals(name)
                && config.fields().stream()
                        .noneMatch(other -> name.equals(other.resolveSourceName())
                                || (other.role() == Role.TAG && name.equals(other.name())));
    }

    private boolean isKeptUnlisted(Column column) {
        return !listedNames.contains(column.name())
                && !Column.POINT_COLUMNS.contains(column)
                && !(column.role() == Role.FIELD && config.dropUnlisted());
    }

    /** If so, the name is a {@link ColumnReference}, which the source must have. */
    private boolean readsOwnName(FieldMapping item) {
        return item.expression() != null
                && config.compile(item.expression()).getRequiredColumns().stream()
                        .anyMatch(column -> column.name().equals(item.name()));
    }
}
