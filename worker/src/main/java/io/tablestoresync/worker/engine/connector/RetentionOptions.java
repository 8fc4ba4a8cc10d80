package io.tablestoresync.worker.engine.connector;

import com.fasterxml.jackson.annotation.JsonProperty;

/** How much history a table keeps. A time series table has one version. */
public record RetentionOptions(
        @JsonProperty("timeToLiveSeconds") long timeToLiveSeconds,
        @JsonProperty("maxVersions") int maxVersions) {
    /** A table that has such options. */
    public interface Provider {
        RetentionOptions getRetention();
    }

    /** What a row retains when it is copied from {@code source} to {@code target}. */
    public static RetentionOptions ofBoth(Provider source, Provider target) {
        return source.getRetention().min(target.getRetention());
    }

    /** Whether this keeps anything that {@code other} discards. */
    public boolean exceeds(RetentionOptions other) {
        return !min(other).equals(this);
    }

    private RetentionOptions min(RetentionOptions other) {
        return new RetentionOptions(
                Math.min(timeToLiveSeconds, other.timeToLiveSeconds), Math.min(maxVersions, other.maxVersions));
    }
}
