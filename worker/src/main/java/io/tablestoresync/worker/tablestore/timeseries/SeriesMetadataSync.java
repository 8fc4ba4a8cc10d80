package io.tablestoresync.worker.tablestore.timeseries;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.TimeseriesMeta;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.MetadataSync;
import io.tablestoresync.worker.engine.connector.MetadataSync.Difference;
import io.tablestoresync.worker.engine.connector.MetadataSync.Listing;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.WriteListener;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Copies series attributes, and series that have no points, from the source to the target. */
final class SeriesMetadataSync implements MetadataSync<TimeseriesMeta> {
    private final CopyConfig copy;
    private final SeriesMetadata source;
    private final SeriesMetadata target;
    private final MetadataTransformer transformer;
    private final @Nullable String targetMeasurement;
    private final boolean attributesLocked;

    SeriesMetadataSync(
            TimeSeriesTableAdmin admin, TimeSeriesTransformer pointTransformer, TimeSeriesDescriptor target) {
        this.targetMeasurement = pointTransformer.getTargetSelection().measurement();
        this.copy = admin.copy();
        this.transformer =
                new MetadataTransformer(copy, pointTransformer, admin.createLookupSource(admin.sourceTable()));
        this.source = new SeriesMetadata(admin.sourceTable());
        this.target = new SeriesMetadata(admin.targetTable());
        this.attributesLocked = target.areAttributesLocked();
    }

    @Override
    public Listing<TimeseriesMeta> list(@Nullable String token, CancellationToken cancellation) {
        Listing<TimeseriesMeta> listed = source.list(copy.selection().measurement(), token, cancellation);
        return new Listing<>(transformer.transform(listed.series(), cancellation), listed.nextToken());
    }

    @Override
    public CompletableFuture<Integer> write(
            List<TimeseriesMeta> listed, WriteListener listener, CancellationToken cancellation) {
        List<TimeseriesMeta> writable = listed.stream()
                .filter(meta -> !attributesLocked || !SeriesMetadata.hasAttributes(meta))
                .toList();
        return target.update(writable, listener, cancellation);
    }

    @Override
    public void compareAttributes(Consumer<Difference<TimeseriesMeta>> consumer, CancellationToken cancellation) {
        createComparer(cancellation).compare(consumer);
    }

    @Override
    public void checkAttributesWritable(CancellationToken cancellation) {
        if (attributesLocked && !createComparer(cancellation).isTargetComplete()) {
            throw new RunFailure(
                    Reason.AttributesLocked,
                    ("%s does not allow attribute updates, and its series do not have the attributes of those in %s."
                                    + " Allow attribute updates on it for the copy.")
                            .formatted(copy.target(), copy.source()));
        }
    }

    private AttributeComparer createComparer(CancellationToken cancellation) {
        return new AttributeComparer(
                token -> list(token, cancellation), token -> target.list(targetMeasurement, token, cancellation));
    }
}
