package io.tablestoresync.worker.tablestore.wide;

import static io.tablestoresync.worker.tablestore.wide.RowProjector.isFromField;
import static io.tablestoresync.worker.tablestore.wide.RowProjector.isUnchanged;
import static java.util.Objects.requireNonNull;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.DefinedColumnSchema;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.DefinedColumnType;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.PrimaryKeySchema;
import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.Maps;
import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.expression.TransformException;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.TransformConfig;
import io.tablestoresync.api.spec.FieldMapping;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.api.spec.FieldType;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.RejectedRow;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.engine.transform.KeyColumn;
import io.tablestoresync.worker.engine.transform.OutputColumn;
import io.tablestoresync.worker.engine.transform.Projection;
import io.tablestoresync.worker.engine.transform.RowMapper;
import io.tablestoresync.worker.engine.transform.Schema;
import io.tablestoresync.worker.tablestore.codec.DisplayValues;
import io.tablestoresync.worker.tablestore.table.SdkTypes;
import io.tablestoresync.worker.tablestore.wide.RowProjector.CellRow;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the filter and mappings to the rows of a wide table. Thread-safe. */
final class WideTransformer {
    /**
     * The result for one row.
     *
     * @param row null if it is filtered or rejected
     * @param rejection why the transformation failed, without row values; null if it did not
     */
    record Outcome(@Nullable WideRow row, @Nullable String rejection) {
        static final Outcome FILTERED = new Outcome(null, null);

        RejectedRow toRejectedRow(int index, WideRow original) {
            return RejectedRow.ofTransformError(
                    index, DisplayValues.toRowKey(original.decodeKey()), requireNonNull(rejection));
        }
    }

    private static final int PROJECTOR_CACHE_SIZE = 256;

    /** The memory of a projector is proportional to its column count. */
    private static final int MAX_CACHED_COLUMNS = 256;

    private static final ImmutableBiMap<DefinedColumnType, FieldType> TYPES = ImmutableBiMap.of(
            DefinedColumnType.DCT_STRING, FieldType.STRING,
            DefinedColumnType.DCT_INTEGER, FieldType.INTEGER,
            DefinedColumnType.DCT_DOUBLE, FieldType.DOUBLE,
            DefinedColumnType.DCT_BOOLEAN, FieldType.BOOLEAN,
            DefinedColumnType.DCT_BLOB, FieldType.BINARY);

    private final TransformConfig transformConfig;
    private final Map<String, FieldType> definedTypes = new LinkedHashMap<>();
    private final RowMapper mapper;
    private final WideKey key;
    private final Map<String, String> ownConstants;

    /** The projection of a row with every column that the source defines or a mapping names. */
    private final Projection declaredProjection;

    private final AtomicReferenceArray<RowProjector> projectorCache = new AtomicReferenceArray<>(PROJECTOR_CACHE_SIZE);

    /** {@code target} is null if it does not exist yet. Throws {@code RunFailure} if its key cannot be populated. */
    WideTransformer(CopyConfig copy, WideDescriptor source, @Nullable WideDescriptor target) {
        transformConfig = copy.transform();
        source.getDefinedColumns().forEach(column -> definedTypes.put(column.getName(), TYPES.get(column.getType())));
        List<KeyColumn> sourceKey = SdkTypes.toKeyColumns(source.getKeySchema());
        List<KeyColumn> targetKey = target == null ? List.of() : SdkTypes.toKeyColumns(target.getKeySchema());
        mapper = new RowMapper(copy, new Schema(TableKind.WIDE, sourceKey, definedTypes, targetKey));
        Map<String, Column> known = new LinkedHashMap<>();
        source.listDeclaredColumns().forEach(column -> known.putIfAbsent(column.name(), column));
        transformConfig.fields().stream()
                .map(FieldMapping::resolveSourceName)
                .filter(Objects::nonNull)
                .forEach(name -> known.putIfAbsent(name, new Column(Role.FIELD, name)));
        declaredProjection = mapper.createProjection(List.copyOf(known.values()));
        key = new WideKey(copy, sourceKey, targetKey, declaredProjection);
        ownConstants = copy.sink().shared() ? transformConfig.getConstantKeys() : Map.of();
    }

    /** The target's key columns, in order. None is auto-increment. */
    List<PrimaryKeySchema> getKeySchema() {
        return SdkTypes.toKeySchema(key.getColumns());
    }

    /** The source's defined columns that remain fields, with their new names and types. */
    List<DefinedColumnSchema> getDefinedColumns() {
        Map<Integer, DefinedColumnSchema> byInput = new LinkedHashMap<>();
        for (OutputColumn output : declaredProjection.getOutputs(Role.FIELD)) {
            FieldType type = isFromField(declaredProjection, output) ? definedTypes.get(getInputName(output)) : null;
            if (type != null) {
                var column = DefinedColumnSchema.newBuilder().setName(output.getName());
                column.setType(TYPES.inverse().get(output.getOutputType(type)));
                byInput.putIfAbsent(output.getInputIndex(), column.build());
            }
        }
        return List.copyOf(byInput.values());
    }

    /** Empty if the source's {@code column} is dropped. */
    Optional<String> findTargetName(String column) {
        return Stream.of(Role.KEY, Role.FIELD)
                .flatMap(role -> declaredProjection.getOutputs(role).stream())
                .filter(output -> output.getInputIndex() != OutputColumn.NO_INPUT
                        && getInputName(output).equals(column))
                .map(output -> output.getName())
                .findFirst();
    }

    /** Key columns of the source that the target's key lacks. {@link #toSourceKey} requires that there are none. */
    List<String> getLostKeys() {
        return declaredProjection.findLostKeys();
    }

    /** Whether target keys equal source keys, so that a key range applies to both tables. */
    boolean keepsKeys() {
        return key.equalsSourceKey();
    }

    /**
     * Whether {@link #transformChange} alone keeps a replicated target equal to a fresh copy. If not, changed rows are
     * read again. Even a rename needs the whole row, which may have a column of the new name.
     */
    boolean canTransformChangesDirectly() {
        return !mapper.filtersByField()
                && !transformConfig.dropUnlisted()
                && transformConfig.typeMappings().isEmpty()
                && declaredProjection.getOutputs(Role.FIELD).stream()
                        .allMatch(output ->
                                isFromField(declaredProjection, output) && isUnchanged(declaredProjection, output))
                && !key.hasNewNames();
    }

    boolean filtersByField() {
        return mapper.filtersByField();
    }

    /** The computed and constant target columns, which no change contains. */
    Set<String> getDerivedColumns() {
        return declaredProjection.getOutputs(Role.FIELD).stream()
                .filter(output -> !isFromField(declaredProjection, output))
                .map(output -> output.getName())
                .collect(Collectors.toSet());
    }

    /** Whether {@link #transform} returns every row unchanged. */
    boolean isIdentity() {
        return transformConfig.isIdentity();
    }

    /** Transforms a whole row. The resulting cells are in the service's order: by name, then newest first. */
    Outcome transform(WideRow row) {
        return isIdentity() ? new Outcome(row, null) : filterAndProject(row, new CellIndex(row), true);
    }

    /**
     * Transforms a stream record: its key, and the cells and deletions of the kept columns. The filter applies only if
     * it uses no field. A cell that cannot be converted is unchanged; the row is then read again.
     */
    Outcome transformChange(WideRow change) {
        if (isIdentity()) {
            return new Outcome(change, null);
        }
        // The sort is stable, because the order within a column matters if some cells are deletions.
        var sortedCells = change.decodeCells().stream().sorted(Comparator.comparing(Cell::name));
        return filterAndProject(
                change, new CellIndex(change.withCells(change.operation(), sortedCells.toList())), false);
    }

    private Outcome filterAndProject(WideRow row, CellIndex cells, boolean wholeRow) {
        RowProjector projector = getProjector(cells);
        CellRow source = projector.toSourceRow(cells);
        try {
            if ((wholeRow || !mapper.filtersByField()) && !mapper.matchesFilter(source)) {
                return Outcome.FILTERED;
            }
            if (wholeRow) {
                source.projection().requireNoCollision();
            } else {
                source.projection().requireNoUnmaskedColumn();
            }
            return new Outcome(transformConfig.changesRows() ? projector.project(row, source, wholeRow) : row, null);
        } catch (TransformException e) {
            return new Outcome(null, e.getMessage());
        }
    }

    /** Whether the key of {@code targetRow} has this source's constants. */
    boolean ownsRow(WideRow targetRow) {
        return ownConstants.isEmpty()
                || Maps.transformValues(DisplayValues.toMap(targetRow.decodeKey()), Object::toString)
                        .entrySet()
                        .containsAll(ownConstants.entrySet());
    }

    /** Empty if no source key maps to the key of {@code targetRow}. */
    Optional<List<Cell>> toSourceKey(WideRow targetRow) {
        return key.toSourceKey(targetRow.decodeKey());
    }

    private String getInputName(OutputColumn output) {
        return declaredProjection.getInputs().get(output.getInputIndex()).name();
    }

    private RowProjector getProjector(CellIndex cells) {
        int slot = Math.floorMod(cells.getNamesHash(), PROJECTOR_CACHE_SIZE);
        RowProjector projector = projectorCache.get(slot);
        if (projector == null || !projector.matchesColumns(cells)) {
            Projection projection = mapper.createProjection(cells.listColumns());
            projector = new RowProjector(projection, key.getNames());
            if (projection.getInputs().size() <= MAX_CACHED_COLUMNS) {
                projectorCache.set(slot, projector);
            }
        }
        return projector;
    }
}
