package io.tablestoresync.worker.tablestore.timeseries;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.Selection;
import io.tablestoresync.api.spec.WriteMode;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.MemoryBudget;
import io.tablestoresync.worker.engine.connector.PageMemory;
import io.tablestoresync.worker.engine.connector.RowPipeline;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.connector.TableAdmin;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.tablestore.client.TableClient;
import io.tablestoresync.worker.tablestore.codec.PointBatch;
import io.tablestoresync.worker.tablestore.table.AdminClient;
import io.tablestoresync.worker.tablestore.table.DataLossCheck;
import io.tablestoresync.worker.tablestore.table.PageReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Schema operations and preflight checks for a time series table and its target. */
public record TimeSeriesTableAdmin(
        CopyConfig copy,
        TimeSeriesDescriptor source,
        TableClient sourceTable,
        TableClient targetTable,
        MemoryBudget memoryBudget)
        implements TableAdmin {
    public TimeSeriesTableAdmin {
        WriteMode mode = copy.sink().mode();
        checkOption(
                copy, mode == WriteMode.MERGE || mode == WriteMode.INSERT_ONLY, "target.writeMode Merge or InsertOnly");
        checkOption(copy, copy.selection().hasKeyRange(), "source.keyRange");
        checkOption(copy, !copy.splitPoints().isEmpty(), "source.splitPoints");
    }

    /** Metadata options could block the attributes of another source, so a shared target gets none. */
    @Override
    public TimeSeriesDescriptor deriveTarget() {
        TimeSeriesDescriptor derived = createTransformer(null)
                .deriveTarget()
                .copyWithName(copy.target().table(), copy.sink().timeToLiveSeconds());
        return copy.sink().shared() ? derived.asCreated() : derived;
    }

    @Override
    public List<String> listUncopiedFeatures(CancellationToken cancellation) {
        List<String> notes = new ArrayList<>();
        for (String store : source.getAnalyticalStores()) {
            notes.add("Analytical store %s was not created, because it is billed. Create it if you need it."
                    .formatted(store));
        }
        if (copy.sink().shared() && source.getMetadataOptions().isPresent()) {
            notes.add("The metadata options were not set, because other tables are copied to the same target.");
        }
        return notes;
    }

    @Override
    public void checkTarget(TableDescriptor descriptor) {
        TimeSeriesDescriptor target = (TimeSeriesDescriptor) descriptor;
        TimeSeriesDescriptor transformed = createTransformer(target).transformSourceDescriptor();
        DataLossCheck lossCheck = new DataLossCheck(copy);
        lossCheck.checkDistinct(transformed, target);
        lossCheck.checkKeys(transformed.findKeysMissingFrom(target));
        lossCheck.checkRetention("time to live", transformed.timeToLive(), target.timeToLive());
        lossCheck.checkRetention(
                "metadata time to live", transformed.getMetadataTimeToLive(), target.getMetadataTimeToLive());
    }

    /** An error that the first page does not reveal fails the run later, before the affected row is written. */
    @Override
    public void checkMappings(CancellationToken cancellation) {
        TimeSeriesTransformer transformer = createTransformer(null);
        if (transformer.getMapper().dependsOnRoles()) {
            Predicate<PointBatch> checkPage = points -> {
                if (points.size() > 0) {
                    transformer.transform(points);
                }
                return points.size() > 0;
            };
            createSource(sourceTable, memoryBudget.lookups(), copy.selection()).anyPageMatches(checkPage, cancellation);
        }
    }

    @Override
    public void checkRows(TableDescriptor descriptor, @Nullable SourceTime since, CancellationToken cancellation) {
        TimeSeriesDescriptor target = (TimeSeriesDescriptor) descriptor;
        new SeriesMetadataSync(this, createTransformer(target), target).checkAttributesWritable(cancellation);
    }

    @Override
    public TableDescriptor createTarget(TableDescriptor expected, CancellationToken cancellation) {
        return new TimeSeriesAdminClient(targetTable).create((TimeSeriesDescriptor) expected, cancellation);
    }

    @Override
    public void finalizeTarget(TableDescriptor expected, TableDescriptor created, CancellationToken cancellation) {
        var options = ((TimeSeriesDescriptor) expected).getMetadataOptions();
        if (options.isPresent()
                && ((TimeSeriesDescriptor) created).getMetadataOptions().isEmpty()) {
            new TimeSeriesAdminClient(targetTable).setMetadataOptions(options.get(), cancellation);
        }
    }

    @Override
    public String serializeDefinition(TableDescriptor target, CancellationToken cancellation) {
        TimeSeriesDescriptor table = (TimeSeriesDescriptor) target;
        new TimeSeriesAdminClient(targetTable).rejectReplaceIfAny("analytical store", table.getAnalyticalStores());
        return AdminClient.serialize(table.description());
    }

    @Override
    public TableDescriptor parseDefinition(String serialized) {
        return new TimeSeriesDescriptor(
                AdminClient.deserialize(serialized, Timeseries.DescribeTimeseriesTableResponse.parser()), "", 0);
    }

    @Override
    public void dropTarget(CancellationToken cancellation) {
        new TimeSeriesAdminClient(targetTable).drop(cancellation);
    }

    @Override
    public RowPipeline<PointBatch> createPipeline(TableDescriptor target) {
        return new TimeSeriesPipeline(this, (TimeSeriesDescriptor) target).toRowPipeline();
    }

    @Override
    public TableDescriptor raiseRetention(TableDescriptor descriptor) {
        TimeSeriesDescriptor target = (TimeSeriesDescriptor) descriptor;
        var raised = target.getMeta().toBuilder();
        if (copy.sink().timeToLiveSeconds() == null
                && source.timeToLive().seconds() > target.timeToLive().seconds()) {
            raised.getTableOptionsBuilder().setTimeToLive(source.timeToLive().toServiceSeconds());
        }
        if (source.getMetadataTimeToLive().seconds()
                > target.getMetadataTimeToLive().seconds()) {
            raised.setMetaOptions(source.getMetaOptions());
        }
        return target.withMeta(raised);
    }

    /** A request sets only one of the two options, and metadata must never expire before the points. */
    @Override
    public void updateRetention(TableDescriptor current, TableDescriptor raised, CancellationToken cancellation) {
        var raisedMeta = ((TimeSeriesDescriptor) raised).getMeta();
        var currentMeta = ((TimeSeriesDescriptor) current).getMeta();
        if (!raisedMeta.getMetaOptions().equals(currentMeta.getMetaOptions())) {
            new TimeSeriesAdminClient(targetTable).setMetadataOptions(raisedMeta.getMetaOptions(), cancellation);
        }
        if (!raised.timeToLive().equals(current.timeToLive())) {
            new TimeSeriesAdminClient(targetTable).setTableOptions(raisedMeta.getTableOptions(), cancellation);
        }
    }

    TimeSeriesTransformer createTransformer(@Nullable TimeSeriesDescriptor target) {
        return new TimeSeriesTransformer(copy, source, target);
    }

    PageReader<PointBatch> createPageReader(TableClient table, PageMemory memory) {
        return new PageReader<>(table, memory, memoryBudget.limits(), PointBatch.class, PointBatch::new);
    }

    TimeSeriesSnapshotSource createSource(TableClient table, PageMemory memory, Selection selection) {
        return new TimeSeriesSnapshotSource(table, createPageReader(table, memory), selection);
    }

    TimeSeriesSnapshotSource createLookupSource(TableClient table) {
        return createSource(table, memoryBudget.lookups(), Selection.ALL);
    }

    private static void checkOption(CopyConfig copy, boolean isSet, String wideOnlyOption) {
        if (isSet) {
            throw new RunFailure(
                    Reason.InvalidSpec,
                    "%s is a time series table, and %s needs wide tables.".formatted(copy.source(), wideOnlyOption));
        }
    }
}
