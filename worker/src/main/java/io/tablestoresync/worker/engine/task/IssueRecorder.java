package io.tablestoresync.worker.engine.task;

import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.engine.connector.RejectedRow;
import io.tablestoresync.worker.engine.connector.RowBatch;
import io.tablestoresync.worker.engine.connector.RowFormat;
import io.tablestoresync.worker.engine.connector.RowKey;
import io.tablestoresync.worker.engine.connector.TransformResult;
import io.tablestoresync.worker.engine.connector.WriteListener;
import io.tablestoresync.worker.engine.state.RowIssue;
import io.tablestoresync.worker.engine.state.UnitCounters;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Stores the {@link RowIssue}s of one page before the checkpoint can pass it. */
final class IssueRecorder {
    private final TaskContext context;
    private final UnitTask task;
    private final long firstOrdinal;
    private final AtomicLong rejectedKeyHashSum = new AtomicLong();
    private volatile @Nullable String firstReject;

    /** {@code firstOrdinal} is the number of rows of the unit before this page. */
    IssueRecorder(TaskContext context, UnitTask task, long firstOrdinal) {
        this.context = context;
        this.task = task;
        this.firstOrdinal = firstOrdinal;
    }

    /** {@code counted} is false for a replay, whose rejected rows have been recorded before. */
    WriteListener createListener(IntToLongFunction keyHashByIndex, boolean counted) {
        return new WriteListener() {
            @Override
            public void onRejected(List<RejectedRow> rows) {
                recordRejects(counted ? rows : List.of(), keyHashByIndex);
            }

            @Override
            public void onUnknownOutcome() {
                task.recordLateWrite(context.computeLateWriteDeadline());
            }

            @Override
            public Instant getLateWriteDeadline() {
                return task.getLateWriteDeadline();
            }
        };
    }

    /** Records the rows whose transformation failed, and counts all unselected ones. No comparison expects them. */
    UnitCounters recordUnselected(TransformResult<?> result) {
        recordRejects(result.rejected(), index -> 0);
        int rejectedCount = result.rejected().size();
        return UnitCounters.of(new RowCounts(
                (long) result.filteredCount() + rejectedCount, 0, result.filteredCount(), rejectedCount, 0, 0));
    }

    <R extends RowBatch> void recordDifferences(
            RowIssue.Kind kind, RowFormat<R> format, R rows, List<Integer> indexes) {
        Map<Long, RowIssue.Entry> entries = new HashMap<>();
        for (int index : indexes) {
            RowIssue issue = createIssue(index, kind, format.decode(rows, index).key(), null);
            entries.put(firstOrdinal + index, new RowIssue.Entry(issue, format.hashKey(rows, index)));
        }
        context.issues().save(task.step(), task.unit(), entries, task.cancellation());
    }

    /** Call once the page's writes are complete. */
    UnitCounters toCounters(RowCounts rows, long seriesCount) {
        return new UnitCounters(rows, seriesCount, 0, 0, rejectedKeyHashSum.get(), firstReject, null);
    }

    private void recordRejects(List<RejectedRow> rows, IntToLongFunction keyHashByIndex) {
        if (rows.isEmpty()) {
            return;
        }
        Map<Long, RowIssue.Entry> entries = new HashMap<>();
        long keyHashSum = 0;
        for (RejectedRow row : rows) {
            String reason = row.code() + (row.explanation().isEmpty() ? "" : ": " + row.explanation());
            long keyHash = keyHashByIndex.applyAsLong(row.index());
            keyHashSum += keyHash;
            RowIssue issue = createIssue(row.index(), RowIssue.Kind.Rejected, row.key(), reason);
            entries.put(firstOrdinal + row.index(), new RowIssue.Entry(issue, keyHash));
        }
        context.issues().save(task.step(), task.unit(), entries, task.cancellation());
        rejectedKeyHashSum.addAndGet(keyHashSum);
        String example =
                rows.get(0).code() + ", reject id " + formatId(rows.get(0).index());
        firstReject = example;
        task.recordRejects(rows.size(), example);
    }

    private RowIssue createIssue(int index, RowIssue.Kind kind, RowKey key, @Nullable String reason) {
        return new RowIssue(formatId(index), kind, context.copy().source().table(), key, reason);
    }

    private String formatId(int index) {
        return RowIssue.formatId(task.step(), task.unit(), firstOrdinal + index);
    }
}
