package io.tablestoresync.worker.engine.connector;

import org.jspecify.annotations.Nullable;

/**
 * Which rows of one table are worth looking up in the other.
 *
 * @param horizonMicros what is older is passed over, being about to expire
 * @param own null, like {@code other}, if every row is
 */
public record DigestDiff(
        long horizonMicros, @Nullable Digest own, @Nullable Digest other) {
    /** {@code group} is the hash by which the row was digested. */
    public boolean isCandidate(long group) {
        return own == null || other == null || own.differs(other, group);
    }

    public boolean isKnownMissing(long group) {
        return other != null && other.hasNoRowsLike(group);
    }
}
