package io.tablestoresync.api.resolve;

import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.spec.Mode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The source, target and data selection of a run.
 *
 * @param splitPoints the split boundaries of a wide table; empty to split by size
 * @param fromMicros inclusive start of the window, by write time
 * @param toMicros exclusive end of the window
 * @param initialCopy whether the run takes a snapshot of the existing rows
 */
public record CopyConfig(
        Mode mode,
        TableRef source,
        TableRef target,
        Selection selection,
        List<String> splitPoints,
        TransformConfig transform,
        SinkConfig sink,
        @Nullable Long fromMicros,
        @Nullable Long toMicros,
        boolean initialCopy) {
    public boolean readsStream() {
        return mode == Mode.INCREMENTAL || mode == Mode.CONTINUOUS;
    }

    public boolean allows(DataLoss loss) {
        return sink.allow().contains(loss);
    }
}
