package io.tablestoresync.worker.engine.task;

import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.worker.engine.connector.ChangeSource;
import io.tablestoresync.worker.engine.connector.RowBatch;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.state.ShardOffset;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Selects the changes of a page that were written within a run's window.
 *
 * @param end exclusive; null for none
 * @param settleTime how long after its write a change may still appear in the stream
 */
record WindowFilter(SourceTime keepFrom, @Nullable SourceTime end, Duration settleTime) {
    /** {@code firstSkipped} is the start of the page, if it has a change beyond the window. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Result(
            int[] indexes, ShardOffset nextOffset, @Nullable ShardOffset firstSkipped) {}

    /** {@code changes} were read with the iterator of {@code from}. */
    Result apply(ShardOffset from, ChangeSource.ChangePage<?> changes) {
        RowBatch rows = changes.page().rows();
        int[] indexes = new int[rows.size()];
        int selectedCount = 0;
        boolean insideWindow = from.insideWindow();
        long latestMicros = from.time().max(changes.tailTime()).micros();
        ShardOffset firstSkipped = null;
        for (int index = 0; index < rows.size(); index++) {
            long writeMicros = rows.getWriteTimeMicros(index);
            latestMicros = Math.max(latestMicros, writeMicros);
            insideWindow |= writeMicros >= keepFrom.micros();
            if (!insideWindow) {
                continue;
            }
            if (end == null || writeMicros < end.micros()) {
                indexes[selectedCount++] = index;
            } else if (firstSkipped == null) {
                firstSkipped = new ShardOffset(from.iterator(), from.ordinal(), from.insideWindow(), end);
            }
        }
        String iterator = requireNonNullElse(changes.page().nextToken(), "");
        var next = new ShardOffset(iterator, from.ordinal() + rows.size(), insideWindow, new SourceTime(latestMicros));
        return new Result(Arrays.copyOf(indexes, selectedCount), next, firstSkipped);
    }

    /** The number of changes before the first that is beyond the window. */
    int countBeforeEnd(RowBatch rows) {
        return end == null
                ? rows.size()
                : IntStream.range(0, rows.size())
                        .filter(index -> rows.getWriteTimeMicros(index) >= end.micros())
                        .findFirst()
                        .orElse(rows.size());
    }

    /** Whether a shard that was read up to {@code offset} can have no further change of the window. */
    boolean isSettledAt(ShardOffset offset) {
        return end != null && !offset.time().isBefore(end.plus(settleTime));
    }
}
