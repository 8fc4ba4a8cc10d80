package io.tablestoresync.worker.tablestore.wide;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.DefinedColumnSchema;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.IndexMeta;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.PrimaryKeySchema;
import com.google.common.collect.Lists;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.SinkConfig;
import io.tablestoresync.api.resolve.TransformConfig;
import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.worker.tablestore.table.AdminClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The schema of the target to create for a source, and {@code notes} on the features that it omits. */
record TargetSchemaBuilder(WideDescriptor table, List<String> notes) {
    static TargetSchemaBuilder of(CopyConfig copy, WideDescriptor source) {
        WideTransformer transformer = new WideTransformer(copy, source, null);
        SinkConfig sink = copy.sink();
        List<String> notes = listOmittedFeatures(source);
        var table = source.description().toBuilder()
                .clearCreationTime()
                .clearShardSplits()
                .clearStoragePolicy()
                .clearIndexMetas();
        table.getTableMetaBuilder()
                .setTableName(copy.target().table())
                .clearPrimaryKey()
                .addAllPrimaryKey(transformer.getKeySchema())
                .clearDefinedColumn()
                .addAllDefinedColumn(transformer.getDefinedColumns());
        source.getKeySchema().stream()
                .filter(PrimaryKeySchema::hasOption)
                .forEach(column -> notes.add(
                        "Key column %s is a plain integer, so that its values are kept. It is not auto-increment."
                                .formatted(column.getName())));

        var options = table.getTableOptionsBuilder()
                .clearUpdateFullRow()
                .setDeviationCellVersionInSec(WideDescriptor.MAX_DEVIATION_SECONDS);
        Optional.ofNullable(sink.timeToLiveSeconds()).ifPresent(options::setTimeToLive);
        Optional.ofNullable(sink.maxVersions()).ifPresent(options::setMaxVersions);
        if (!source.allowsUpdates()
                && WriteModePolicy.mergesRows(sink.mode(), copy.selection().hasTimeRange())) {
            options.setAllowUpdate(true);
            notes.add("allowUpdate was enabled, because Merge and source.timeRange write rows as updates.");
        }
        if (source.restampsOnUpdate()) {
            notes.add("updateFullRow was not set, because it would change the versions of copied cells.");
        }
        var reserved = source.description().getReservedThroughputDetails().getCapacityUnit();
        if (reserved.getRead() + reserved.getWrite() > 0) {
            table.getReservedThroughputDetailsBuilder()
                    .clearCapacityUnit()
                    .getCapacityUnitBuilder()
                    .setRead(0);
            notes.add("No throughput was reserved, because it is billed.");
        }
        if (table.getSseDetails().getEnable()
                && table.getSseDetails().getKeyType() == OtsInternalApi.SSEKeyType.SSE_BYOK) {
            notes.add("The table is encrypted with the service's key, because a customer key belongs to the"
                    + " source's account and region.");
        }
        new Encryption(copy, source).applyTo(table);
        if (!copy.transform().equals(TransformConfig.NONE) && table.hasStreamDetails()) {
            table.getStreamDetailsBuilder()
                    .clearColumnToGet()
                    .clearOldColumnsToGet()
                    .clearNewColumnsToGet();
        }

        WideDescriptor withoutIndexes = new WideDescriptor(table.build());
        for (IndexMeta index : source.getSecondaryIndexes()) {
            String name = index.getName();
            if (laterWritesNeedVersions(copy)) {
                notes.add(
                        "Secondary index %s was not created, because it could cause later writes with explicit versions to be rejected. Create it after the last write."
                                .formatted(name));
            } else {
                String note = "Secondary index %s was not created: the target's columns or options do not allow it."
                        .formatted(name);
                deriveIndex(index, copy, transformer, withoutIndexes)
                        .ifPresentOrElse(table::addIndexMetas, () -> notes.add(note));
            }
        }
        return new TargetSchemaBuilder(new WideDescriptor(table.build()), notes);
    }

    /** Later writes come from a later window, or from another source. */
    private static boolean laterWritesNeedVersions(CopyConfig copy) {
        return copy.sink().shared() || (copy.mode() == Mode.INCREMENTAL && !copy.allows(DataLoss.NEW_VERSIONS));
    }

    private static Optional<IndexMeta> deriveIndex(
            IndexMeta index, CopyConfig copy, WideTransformer transformer, WideDescriptor table) {
        List<String> keys = table.getKeyNames();
        List<String> definedNames = Lists.transform(table.getDefinedColumns(), DefinedColumnSchema::getName);
        UnaryOperator<String> toTargetName =
                name -> transformer.findTargetName(name).orElse("");
        List<String> indexKey = Lists.transform(index.getPrimaryKeyList(), toTargetName::apply);
        List<String> columns = Lists.transform(index.getDefinedColumnList(), toTargetName::apply);
        boolean allowed = table.getMaxVersions() == 1
                && !(table.timeToLive().isFinite() && table.allowsUpdates())
                && definedNames.containsAll(columns)
                && indexKey.stream().allMatch(name -> keys.contains(name) || definedNames.contains(name))
                && (index.getIndexType() != OtsInternalApi.IndexType.IT_LOCAL_INDEX
                        || indexKey.get(0).equals(keys.get(0)));
        String indexName = AdminClient.deriveIndexName(
                index.getName(), copy.source().table(), copy.target().table());
        var derived = index.toBuilder().setName(indexName).clearPrimaryKey().clearDefinedColumn();
        derived.addAllPrimaryKey(indexKey).addAllDefinedColumn(columns);
        return allowed ? Optional.of(derived.build()) : Optional.empty();
    }

    private static List<String> listOmittedFeatures(WideDescriptor source) {
        List<String> notes = new ArrayList<>();
        for (String index : source.getLastpointIndexNames()) {
            notes.add("Lastpoint index %s was not created. Create it if you need it.".formatted(index));
        }
        if (source.description().getStoragePolicy().getEnableTieredStorage()) {
            notes.add("The tiered storage policy was not set, because the target instance may not support it. Set it if"
                    + " you need it.");
        }
        return notes;
    }
}
