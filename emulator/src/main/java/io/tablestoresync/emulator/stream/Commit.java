package io.tablestoresync.emulator.stream;

import java.util.List;

/**
 * The changes of one write in one shard.
 *
 * @param writtenMicros by the emulator's clock, which determines visibility and trimming
 * @param timestampMicros by the shard's clock, as returned to readers
 */
record Commit(long firstOffset, long writtenMicros, int epoch, long timestampMicros, List<StreamChange> changes) {
    long getEndOffset() {
        return firstOffset + changes.size();
    }

    StreamChange getChange(long offset) {
        return changes.get(getRowIndex(offset));
    }

    SequenceInfo getSequence(long offset) {
        return new SequenceInfo(epoch, timestampMicros, getRowIndex(offset));
    }

    private int getRowIndex(long offset) {
        return Math.toIntExact(offset - firstOffset);
    }
}
