package io.tablestoresync.worker.app.dryrun;

import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.Deadline;
import io.tablestoresync.worker.engine.connector.DecodedRow;
import io.tablestoresync.worker.engine.connector.RowBatch;
import io.tablestoresync.worker.engine.connector.RowPipeline;
import io.tablestoresync.worker.engine.connector.TransformResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The first rows that a run would write. */
final class RowSample {
    private static final int MAX_ROWS = 30;

    final List<DecodedRow> rows = new ArrayList<>();

    /** The first rows before the transformation, from which the source types are inferred. */
    final List<DecodedRow> sourceRows = new ArrayList<>();

    /** The rows that were read, and how many of those were filtered or rejected. */
    RowCounts counts = RowCounts.NONE;

    /** Why the first rejected row could not be transformed. */
    @Nullable
    String firstRejection;

    /** Whether the entire selection was read. */
    boolean complete;

    /** Stops once {@code timeout} has passed, since a filter may leave out most of a large table. */
    static <R extends RowBatch> RowSample read(
            RowPipeline<R> pipeline, Duration timeout, CancellationToken cancellation) {
        RowSample sample = new RowSample();
        Deadline deadline = Deadline.after(timeout);
        sample.complete = !pipeline.source()
                .anyPageMatches(page -> sample.addPage(pipeline, page) || deadline.hasPassed(), cancellation);
        return sample;
    }

    /** Returns whether the sample is full. */
    private <R extends RowBatch> boolean addPage(RowPipeline<R> pipeline, R page) {
        fill(sourceRows, page.allIndexes(), index -> pipeline.format().decode(page, index));
        TransformResult<R> result = pipeline.format().transform(page);
        fill(rows, result.selected(), index -> pipeline.format().decode(result.rows(), index));
        int rejectedCount = result.rejected().size();
        counts = counts.plus(new RowCounts(page.size(), 0, result.filteredCount(), rejectedCount, 0, 0));
        if (firstRejection == null && rejectedCount > 0) {
            firstRejection = result.rejected().get(0).explanation();
        }
        return rows.size() == MAX_ROWS;
    }

    private static void fill(List<DecodedRow> sample, int[] indexes, IntFunction<DecodedRow> decoder) {
        Arrays.stream(indexes)
                .limit(MAX_ROWS - (long) sample.size())
                .mapToObj(decoder)
                .forEach(sample::add);
    }
}
