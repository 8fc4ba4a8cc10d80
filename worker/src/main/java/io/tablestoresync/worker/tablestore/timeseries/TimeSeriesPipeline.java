package io.tablestoresync.worker.tablestore.timeseries;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tablestoresync.api.resolve.Selection;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.BufferPool;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.DecodedRow;
import io.tablestoresync.worker.engine.connector.Digest;
import io.tablestoresync.worker.engine.connector.DigestDiff;
import io.tablestoresync.worker.engine.connector.Operation;
import io.tablestoresync.worker.engine.connector.PageMemory;
import io.tablestoresync.worker.engine.connector.RowDiff;
import io.tablestoresync.worker.engine.connector.RowFormat;
import io.tablestoresync.worker.engine.connector.RowLookup;
import io.tablestoresync.worker.engine.connector.RowPipeline;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.TransformResult;
import io.tablestoresync.worker.tablestore.codec.PlainBufferReader;
import io.tablestoresync.worker.tablestore.codec.PointBatch;
import io.tablestoresync.worker.tablestore.codec.SeriesCache;
import io.tablestoresync.worker.tablestore.stream.StreamReader;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Transforms, writes and verifies the points of a time series table. */
final class TimeSeriesPipeline implements RowFormat<PointBatch>, RowLookup<PointBatch> {
    /** Shared by all tables, so that its memory does not grow with the table count. */
    private static final SeriesCache STREAM_SERIES_CACHE = new SeriesCache(1 << 15);

    private final TimeSeriesTableAdmin admin;
    private final TimeSeriesDescriptor target;
    private final TimeSeriesTransformer transformer;
    private final ReverseMapping reverseMapping;
    private final PointComparer sourceComparer;
    private final PointComparer targetComparer;

    /** A field that is a key of either table is part of a row's identity. */
    private final Set<String> fieldKeys = new HashSet<>();

    TimeSeriesPipeline(TimeSeriesTableAdmin admin, TimeSeriesDescriptor target) {
        this.admin = admin;
        this.target = target;
        transformer = admin.createTransformer(target);
        reverseMapping = new ReverseMapping(admin.copy());
        fieldKeys.addAll(transformer.transformSourceDescriptor().getFieldKeys());
        fieldKeys.addAll(target.getFieldKeys());
        sourceComparer = new PointComparer(
                admin.createLookupSource(admin.sourceTable()),
                transformer.changesRows() ? reverseMapping::toSourceSeries : series -> series,
                transformer::transform,
                fieldKeys);
        targetComparer = new PointComparer(
                admin.createLookupSource(admin.targetTable()),
                series -> series,
                page -> TransformResult.unchanged(page, page.allIndexes()),
                fieldKeys);
    }

    RowPipeline<PointBatch> toRowPipeline() {
        PageMemory memory = admin.memoryBudget().pages();
        var streamPages = admin.createPageReader(admin.sourceTable(), memory);
        BufferPool requestBuffers = admin.memoryBudget().requests();
        return new RowPipeline<>(
                admin.createSource(admin.sourceTable(), memory, admin.copy().selection()),
                new StreamReader<>(admin.source().streamId(), streamPages, this::createRecordSink),
                this,
                new PointWriter(admin.targetTable(), target.timeToLive(), requestBuffers),
                admin.createSource(admin.targetTable(), memory, transformer.getTargetSelection()),
                this,
                new SeriesMetadataSync(admin, transformer, target));
    }

    @Override
    public TransformResult<PointBatch> transform(PointBatch scanned) {
        return transformer.transform(scanned);
    }

    @Override
    public TransformResult<PointBatch> transformChanges(PointBatch points, int[] rows) {
        Selection selection = admin.copy().selection();
        byte[] measurement =
                selection.measurement() == null ? null : selection.measurement().getBytes(UTF_8);
        int[] selected = new int[rows.length];
        int selectedCount = 0;
        for (int row : rows) {
            if (!points.isDeletion(row)
                    && points.getTimeMicros(row) >= selection.fromMicros()
                    && points.getTimeMicros(row) < selection.toMicros()
                    && (measurement == null || points.getSeries(row).hasMeasurement(measurement))) {
                selected[selectedCount++] = row;
            }
        }
        var result = transformer.transformChanges(points, Arrays.copyOf(selected, selectedCount));
        int filteredCount = result.filteredCount() + rows.length - selectedCount;
        return new TransformResult<>(result.rows(), result.selected(), filteredCount, result.rejected());
    }

    /** A put replaces the whole point. */
    @Override
    public int[] compact(PointBatch changes, int[] rows) {
        return rows;
    }

    @Override
    public int[] selectOwnedRows(PointBatch targetRows) {
        return reverseMapping.selectOwnedRows(targetRows);
    }

    @Override
    public long hashKey(PointBatch points, int row) {
        return points.hashKey(row, fieldKeys);
    }

    @Override
    public boolean hasSameKey(PointBatch points, int row, int other) {
        return points.hasSameKey(row, other);
    }

    @Override
    public DecodedRow decode(PointBatch points, int row) {
        return points.decode(row);
    }

    @Override
    public void addToDigest(PointBatch points, int[] selected, long horizonMicros, Digest.Builder digest) {
        for (int row : selected) {
            if (points.getTimeMicros(row) >= horizonMicros) {
                digest.add(points.getSeries(row).getHash(), points.hashRow(row));
            }
        }
    }

    @Override
    public CompletableFuture<RowDiff> compare(
            PointBatch points, int[] selected, DigestDiff candidates, CancellationToken cancellation) {
        return targetComparer.compare(points, selected, candidates, cancellation);
    }

    @Override
    public boolean isReversible() {
        return reverseMapping.isReversible();
    }

    @Override
    public CompletableFuture<List<Integer>> findExtraRows(
            PointBatch targetRows, int[] selected, DigestDiff candidates, CancellationToken cancellation) {
        return sourceComparer
                .compare(targetRows, selected, candidates, cancellation)
                .thenApply(RowDiff::missing);
    }

    private StreamReader.Sink createRecordSink(PointBatch points, byte[] response) {
        PlainBufferReader rows = points.createReader(response, STREAM_SERIES_CACHE);
        return (operation, from, to) -> {
            if (operation == Operation.UPDATE) {
                // For example an index's update. Written as a point, it would erase the fields that it lacks.
                throw new RunFailure(
                        Reason.RequestRefused,
                        "The stream of %s contains a record that is not a whole point, and cannot be copied."
                                .formatted(admin.copy().source()));
            }
            rows.read(from, to);
            if (operation == Operation.DELETE) {
                points.markLastAsDeletion();
            }
        };
    }
}
