package io.tablestoresync.worker.tablestore.wide;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.PrimaryKeySchema;
import com.google.common.base.Suppliers;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.Durations;
import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.spec.WriteMode;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.MemoryBudget;
import io.tablestoresync.worker.engine.connector.PageMemory;
import io.tablestoresync.worker.engine.connector.RowPipeline;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.connector.TableAdmin;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.tablestore.client.TableClient;
import io.tablestoresync.worker.tablestore.table.AdminClient;
import io.tablestoresync.worker.tablestore.table.DataLossCheck;
import io.tablestoresync.worker.tablestore.table.PageReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Schema operations and preflight checks for a wide table and its target. */
public final class WideTableAdmin implements TableAdmin {
    /** Versions within this margin of the max version offset may exceed it by the time they are copied. */
    private static final long DEVIATION_MARGIN_MILLIS = 3_600_000;

    /** 68 years: a max version offset that admits any realistic version. Constant, so that all workers agree. */
    private static final long UNRESTRICTED_DEVIATION_MILLIS = Integer.MAX_VALUE * 1000L;

    final CopyConfig copy;
    final TableClient sourceTable;
    final TableClient targetTable;
    final MemoryBudget memoryBudget;
    private final WideDescriptor source;
    private final Supplier<TargetSchemaBuilder> targetSchema;

    /** By target key schema, the only property of the target that a transformer depends on. */
    private final Map<List<PrimaryKeySchema>, WideTransformer> transformers = new ConcurrentHashMap<>();

    public WideTableAdmin(
            CopyConfig copy,
            WideDescriptor source,
            TableClient sourceTable,
            TableClient targetTable,
            MemoryBudget memoryBudget) {
        if (copy.selection().measurement() != null) {
            throw new RunFailure(
                    Reason.InvalidSpec,
                    "%s is a wide table, and source.measurement needs time series tables.".formatted(copy.source()));
        }
        this.copy = copy;
        this.source = source;
        this.sourceTable = sourceTable;
        this.targetTable = targetTable;
        this.memoryBudget = memoryBudget;
        targetSchema = Suppliers.memoize(() -> TargetSchemaBuilder.of(copy, source));
    }

    @Override
    public WideDescriptor source() {
        return source;
    }

    @Override
    public WideDescriptor deriveTarget() {
        return targetSchema.get().table();
    }

    @Override
    public List<String> listUncopiedFeatures(CancellationToken cancellation) {
        List<String> notes = new ArrayList<>(targetSchema.get().notes());
        try {
            for (String index : new WideAdminClient(sourceTable).listSearchIndexes(cancellation)) {
                notes.add("Search index %s was not created, because it is billed. Create it if you need it."
                        .formatted(index));
            }
        } catch (ServiceException e) {
            notes.add("Search indexes are not copied, and whether the source has any is unknown (%s)."
                    .formatted(e.getCode()));
        }
        return notes;
    }

    @Override
    public void checkTarget(TableDescriptor descriptor) {
        WideDescriptor target = (WideDescriptor) descriptor;
        DataLossCheck lossCheck = new DataLossCheck(copy);
        lossCheck.checkDistinct(source, target);
        for (var column : target.getKeySchema()) {
            if (column.hasOption()) {
                throw createIncompatibleFailure(
                        "has the auto-increment key column %s, so rows would be renumbered. Copy to a new table, where that column is a plain integer"
                                .formatted(column.getName()));
            }
        }
        WideTransformer transformer = getTransformer(target);
        lossCheck.checkKeys(transformer.getLostKeys());
        lossCheck.checkRetention("time to live", source.timeToLive(), target.timeToLive());
        if (!restampsCells(target)) {
            // Otherwise only the newest version is written, which NewVersions allows.
            lossCheck.checkVersions(source.getMaxVersions(), target.getMaxVersions());
        }
        checkUpdateOptions(target);
        lossCheck.checkRowDeletes(copy.sink().mode() != WriteMode.REPLACE && restampsCells(target));
        checkChangeLogSelection(transformer);
        new Encryption(copy, source).checkTable(copy.target(), target);
        for (OtsInternalApi.DefinedColumnSchema expected : transformer.getDefinedColumns()) {
            if (target.getDefinedColumns().stream()
                    .anyMatch(column ->
                            column.getName().equals(expected.getName()) && column.getType() != expected.getType())) {
                throw createIncompatibleFailure(
                        "defines column %s with another type than the source does. Convert it in fields"
                                .formatted(expected.getName()));
            }
        }
    }

    private void checkUpdateOptions(WideDescriptor target) {
        boolean hasTimeRange = copy.selection().hasTimeRange();
        WriteMode mode = copy.sink().mode();
        if (!copy.sink().writesRows() || !WriteModePolicy.mergesRows(mode, hasTimeRange)) {
            return;
        }
        if (mode == WriteMode.MERGE && !target.allowsUpdates()) {
            throw createIncompatibleFailure("does not allow updates, which Merge needs");
        }
        if (hasTimeRange && (!target.allowsUpdates() || target.restampsOnUpdate())) {
            throw createIncompatibleFailure(
                    "has %s, so versions outside source.timeRange could not be kept. Change that option, or discard them with writeMode: Replace and target.allow: [PartialReplace]"
                            .formatted(target.allowsUpdates() ? "updateFullRow: true" : "allowUpdate: false"));
        }
    }

    /** A stream record lacks the rest of its row, so it does not show whether these selections exclude the row. */
    private void checkChangeLogSelection(WideTransformer transformer) {
        boolean hasTimeRange = copy.selection().hasTimeRange();
        if (copy.sink().changeLog() != null && (hasTimeRange || transformer.filtersByField())) {
            throw new RunFailure(
                    Reason.InvalidSpec,
                    "%s: target.changeLog would also log the rows that %s excludes, because a change does not contain its whole row. Select by key only, or set target.changeLog in a separate job without that field."
                            .formatted(copy.source(), hasTimeRange ? "source.timeRange" : "source.filter"));
        }
    }

    @Override
    public List<String> getWriteWarnings(TableDescriptor descriptor) {
        String warning =
                "Only the newest version of each column will be copied, and cells take the time of their write (NewVersions).";
        return copy.sink().writesRows() && restampsCells((WideDescriptor) descriptor) ? List.of(warning) : List.of();
    }

    /** Most targets accept only versions within a day of now, which suffices if the source has no others. */
    @Override
    public void checkRows(TableDescriptor descriptor, @Nullable SourceTime since, CancellationToken cancellation) {
        WideDescriptor target = (WideDescriptor) descriptor;
        if (restampsCells(target)) {
            return;
        }
        if (!target.indexNames().isEmpty() && (since != null || hasVersions(0, Long.MAX_VALUE, cancellation))) {
            probeVersions(target, cancellation);
        }
        long nowMillis = targetTable.getServiceTimeMillis();
        long deviationMillis = target.getDeviationMillis();
        long earliestMillis = nowMillis - deviationMillis + Math.min(DEVIATION_MARGIN_MILLIS, deviationMillis / 2);
        long expiryMillis = source.timeToLive().min(target.timeToLive()).computeHorizonMicros(nowMillis) / 1000;
        // Versions that have expired by the target's time to live are never sent.
        boolean rejectsOldVersions = target.timeToLive().seconds() > deviationMillis / 1000;
        boolean rejectsVersions = since != null
                ? Math.max(since.micros() / 1000, expiryMillis) < nowMillis - deviationMillis
                : (rejectsOldVersions && hasVersions(expiryMillis, earliestMillis, cancellation))
                        || (source.getDeviationMillis() > deviationMillis
                                && hasVersions(nowMillis + deviationMillis, Long.MAX_VALUE, cancellation));
        if (rejectsVersions) {
            throw new RunFailure(
                    Reason.OldVersionsRefused,
                    "%s accepts only versions within %s of the current time, and %s has others. Raise its max version offset (maxTimeDeviation), to %d for any version; it can be lowered after the copy. Or let cells take the time of their write with target.allow: [NewVersions]."
                            .formatted(
                                    copy.target(),
                                    Durations.format(Duration.ofMillis(deviationMillis)),
                                    copy.source(),
                                    WideDescriptor.MAX_DEVIATION_SECONDS));
        }
    }

    private void probeVersions(WideDescriptor target, CancellationToken cancellation) {
        try {
            new VersionProbe(targetTable, cancellation).requireVersionsAccepted(target);
        } catch (ServiceException e) {
            // A dry run may use a read-only access key. A real run reports the denial at its first write.
            if (e.getKind() != ErrorKind.DENIED) {
                throw e;
            }
        }
    }

    @Override
    public TableDescriptor createTarget(TableDescriptor expected, CancellationToken cancellation) {
        return new WideAdminClient(targetTable).create((WideDescriptor) expected, cancellation);
    }

    @Override
    public void finalizeTarget(TableDescriptor expected, TableDescriptor created, CancellationToken cancellation) {
        for (OtsInternalApi.IndexMeta index : ((WideDescriptor) expected).getSecondaryIndexes()) {
            if (!created.indexNames().contains(index.getName())) {
                new WideAdminClient(targetTable).createIndex(index, cancellation);
            }
        }
    }

    @Override
    public String serializeDefinition(TableDescriptor target, CancellationToken cancellation) {
        var description = ((WideDescriptor) target).description();
        var adminClient = new WideAdminClient(targetTable);
        adminClient.rejectReplaceIfAny("search index", adminClient.listSearchIndexes(cancellation));
        adminClient.rejectReplaceIfAny("tunnel", adminClient.listTunnels(cancellation));
        if (!description.getTableMeta().getGlobalTableId().isEmpty()) {
            throw adminClient.createCannotReplaceFailure("membership in a global table");
        }
        adminClient.rejectReplaceIfAny("lastpoint index", ((WideDescriptor) target).getLastpointIndexNames());
        return AdminClient.serialize(description.toBuilder().clearShardSplits().build());
    }

    @Override
    public TableDescriptor parseDefinition(String serialized) {
        return new WideDescriptor(AdminClient.deserialize(serialized, OtsInternalApi.DescribeTableResponse.parser()));
    }

    @Override
    public void dropTarget(CancellationToken cancellation) {
        new WideAdminClient(targetTable).drop(cancellation);
    }

    @Override
    public RowPipeline<WideRowBatch> createPipeline(TableDescriptor target) {
        return new WidePipeline(this, (WideDescriptor) target).toRowPipeline();
    }

    @Override
    public String getNoStreamAdvice() {
        return "Enable Stream on the table, in the console under its attributes or with UpdateTable and a"
                + " StreamSpecification of up to 168 hours; a source is never altered. Or use mode: Full.";
    }

    @Override
    public TableDescriptor raiseRetention(TableDescriptor target) {
        var raised = ((WideDescriptor) target).description().toBuilder();
        if (copy.sink().timeToLiveSeconds() == null
                && source.timeToLive().seconds() > target.timeToLive().seconds()) {
            raised.getTableOptionsBuilder().setTimeToLive(source.timeToLive().toServiceSeconds());
        }
        if (copy.sink().maxVersions() == null
                && source.getRetention().maxVersions() > target.getRetention().maxVersions()) {
            raised.getTableOptionsBuilder().setMaxVersions(source.getMaxVersions());
        }
        return new WideDescriptor(raised.build());
    }

    @Override
    public void updateRetention(TableDescriptor current, TableDescriptor raised, CancellationToken cancellation) {
        new WideAdminClient(targetTable).updateRetention(((WideDescriptor) raised).getOptions(), cancellation);
    }

    WideTransformer getTransformer(WideDescriptor target) {
        return transformers.computeIfAbsent(target.getKeySchema(), unused -> new WideTransformer(copy, source, target));
    }

    /**
     * Whether cells are written without versions, so that the target assigns new ones. The result depends on neither
     * the rows nor the time, which differ between workers and between attempts.
     */
    boolean restampsCells(WideDescriptor target) {
        return copy.allows(DataLoss.NEW_VERSIONS)
                && (!target.indexNames().isEmpty() || target.getDeviationMillis() < UNRESTRICTED_DEVIATION_MILLIS);
    }

    KeyRanges getSelectedKeys() {
        return KeyRanges.of(source.getKeySchema(), copy.selection());
    }

    PageReader<WideRowBatch> createPageReader(TableClient table, PageMemory memory) {
        return new PageReader<>(table, memory, memoryBudget.limits(), WideRowBatch.class, WideRowBatch::new);
    }

    WideRowLookup createLookup(TableClient table, WideDescriptor descriptor, VersionRange versions) {
        return new WideRowLookup(createPageReader(table, memoryBudget.lookups()), descriptor, versions);
    }

    private boolean hasVersions(long fromMillis, long toMillis, CancellationToken cancellation) {
        VersionRange selected = VersionRange.of(1, copy.selection());
        VersionRange searched = new VersionRange(
                1, Math.max(fromMillis, selected.fromMillis()), Math.min(toMillis, selected.toMillis()));
        Predicate<WideRowBatch> hasMatch =
                rows -> Arrays.stream(rows.allIndexes()).mapToObj(rows::get).anyMatch(searched::selectsRow);
        var pages = createPageReader(sourceTable, memoryBudget.pages());
        return !searched.isEmpty()
                && new WideSnapshotSource(pages, getSelectedKeys(), searched, List.of())
                        .anyPageMatches(hasMatch, cancellation);
    }

    private RunFailure createIncompatibleFailure(String problem) {
        return new RunFailure(Reason.IncompatibleTarget, "%s %s.".formatted(copy.target(), problem));
    }
}
