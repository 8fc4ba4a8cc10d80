package io.tablestoresync.emulator.synthetic;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Stopwatch;
import io.tablestoresync.emulator.service.Instance;
import io.tablestoresync.emulator.service.LoadWriter;
import io.tablestoresync.emulator.service.Service;
import io.tablestoresync.emulator.service.TablePath;
import io.tablestoresync.emulator.timeseries.TimeseriesTable;
import io.tablestoresync.emulator.wide.WideLoadWriter;
import io.tablestoresync.emulator.wide.WideTable;
import java.time.Duration;

/** Writes rows to a table at a constant rate for a fixed duration. */
final class LiveLoad {
    private static final int MAX_ROWS_PER_SECOND = 1_000_000;

    private final Service service;
    private final TablePath path;
    private final LoadWriter writer;
    private final int rowsPerSecond;
    private final long totalRows;
    private final Stopwatch elapsed = Stopwatch.createStarted();
    private long writtenRowCount;

    private boolean stopped;

    LiveLoad(Service service, TablePath path, int rowsPerSecond, Duration duration) {
        checkArgument(
                rowsPerSecond > 0 && rowsPerSecond <= MAX_ROWS_PER_SECOND,
                "rowsPerSecond must be from 1 to %s",
                MAX_ROWS_PER_SECOND);
        this.service = service;
        this.path = path;
        Instance instance = service.getInstance(path);
        this.writer = instance.findTable(path.table(), WideTable.class)
                .<LoadWriter>map(WideLoadWriter::new)
                .orElseGet(() -> new PointLoadWriter(instance.getTable(path.table(), TimeseriesTable.class)));
        this.rowsPerSecond = rowsPerSecond;
        this.totalRows = computeRowCount(duration);
    }

    /** Writes the rows that are due by wall-clock time, so advancing the emulator's clock causes no burst. */
    void writeDueRows() {
        long dueRowCount = Math.min(totalRows, computeRowCount(elapsed.elapsed()));
        while (isRunning() && getWrittenRowCount() < dueRowCount) {
            writeBatch(dueRowCount);
        }
    }

    /** No row is written after this returns. */
    synchronized void stop() {
        stopped = true;
    }

    synchronized boolean isRunning() {
        return !stopped && writtenRowCount < totalRows;
    }

    synchronized long getWrittenRowCount() {
        return writtenRowCount;
    }

    private synchronized void writeBatch(long dueRowCount) {
        if (!stopped) {
            writtenRowCount += writer.writeChanges(writtenRowCount, dueRowCount, service.createContext(path));
        }
    }

    private long computeRowCount(Duration duration) {
        return Math.multiplyExact(duration.toMillis(), rowsPerSecond) / 1_000;
    }
}
