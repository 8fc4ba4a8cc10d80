package io.tablestoresync.api.status;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Determines when a stored stream offset expires. */
public record Retention(
        @JsonPropertyDescription("Write time of the oldest change that is still needed.")
        String readThrough,

        @JsonPropertyDescription("Retention period of the stream.")
        long seconds) {

    public static @Nullable Retention of(@Nullable StreamStatus stream) {
        return stream == null || stream.readThrough() == null || stream.retentionSeconds() <= 0
                ? null
                : new Retention(stream.readThrough(), stream.retentionSeconds());
    }

    public Instant computeWarningTime() {
        return Instant.parse(readThrough).plusSeconds(seconds / 2);
    }

    public Instant computeExpiryTime() {
        return Instant.parse(readThrough).plusSeconds(seconds);
    }
}
