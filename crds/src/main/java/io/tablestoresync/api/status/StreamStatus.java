package io.tablestoresync.api.status;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * A run's progress in the source's stream. Times are RFC 3339.
 *
 * @param requestedTo set only if the run continued past this end to avoid overwriting newer data
 * @param readThrough the oldest offset that is still needed
 * @param syncedThrough set on success
 * @param retentionSeconds the retention period of the stream
 */
public record StreamStatus(
        @JsonProperty("windowFrom") @Nullable String windowFrom,
        @JsonProperty("windowTo") @Nullable String windowTo,
        @JsonProperty("requestedTo") @Nullable String requestedTo,
        @JsonProperty("lagSeconds") @Nullable Long lagSeconds,
        @JsonProperty("readThrough") @Nullable String readThrough,
        @JsonProperty("syncedThrough") @Nullable String syncedThrough,
        @JsonProperty("retentionSeconds") long retentionSeconds) {}
