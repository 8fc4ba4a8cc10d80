package io.tablestoresync.worker.engine.task;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import io.tablestoresync.worker.engine.connector.RowFormat;
import io.tablestoresync.worker.tablestore.codec.PointBatch;
import org.junit.jupiter.api.Test;

class KeySequencerTest {
    private static final int[] ONE_ROW = {0};

    /** Gives every row the same key. */
    @SuppressWarnings("unchecked")
    private final KeySequencer<PointBatch> sequencer =
            new KeySequencer<PointBatch>(Reflection.newProxy(RowFormat.class, (proxy, method, arguments) -> 7L));

    @Test
    void releasesKeyOnlyAfterAllChangesAreWritten() {
        assertThat(isDeferred(0)).isFalse();
        assertThat(isDeferred(1)).isTrue();

        sequencer.markWritten(1);
        assertThat(isDeferred(2)).isTrue();

        sequencer.markWritten(3);
        assertThat(isDeferred(3)).isFalse();
    }

    /** Schedules a page with one change, without advancing the checkpoint. */
    private boolean isDeferred(long ordinal) {
        return sequencer.schedule(new PointBatch(), ONE_ROW, ordinal, 0).deferred().length > 0;
    }
}
