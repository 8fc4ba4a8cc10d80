package io.tablestoresync.emulator.store;

import io.tablestoresync.emulator.point.Row;
import io.tablestoresync.emulator.point.Series;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Counts and digests every written row, including duplicates, and stores nothing. */
public final class DiscardingSink implements RowSink {
    private final LagHistogram lag = new LagHistogram();
    private RowDigest digest = RowDigest.EMPTY;

    @Override
    public List<Row> putRows(List<Row> rows, long nowMicros) {
        addDigest(RowDigest.of(rows));
        lag.recordLags(rows, nowMicros);
        return List.of();
    }

    @Override
    public void updateMeta(Series series, UnaryOperator<@Nullable SeriesMeta> change) {
        // Metadata is discarded too, and is not part of the digest.
    }

    public synchronized RowDigest getDigest() {
        return digest;
    }

    public LagHistogram getLagHistogram() {
        return lag;
    }

    public synchronized void reset() {
        lag.reset();
        digest = RowDigest.EMPTY;
    }

    private synchronized void addDigest(RowDigest batchDigest) {
        digest = digest.plus(batchDigest);
    }
}
