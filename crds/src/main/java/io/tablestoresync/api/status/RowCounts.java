package io.tablestoresync.api.status;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** Every row is accounted for: read = written + filtered + rejected + expired + kept. */
public record RowCounts(
        @JsonProperty("read") @JsonPropertyDescription("Rows read from the source: the sum of the other counts.")
        long read,

        @JsonProperty("written") @JsonPropertyDescription("Rows that the target acknowledged.")
        long written,

        @JsonProperty("filtered") @JsonPropertyDescription("Rows read but excluded by a filter.")
        long filtered,

        @JsonProperty("rejected")
        @JsonPropertyDescription("Rows that the target rejected. tablestore-sync rejects lists them.")
        long rejected,

        @JsonProperty("expired") @JsonPropertyDescription("Rows older than the target's time to live.")
        long expired,

        @JsonProperty("kept") @JsonPropertyDescription("Rows not written because the target's existing row was kept.")
        long kept) {

    public static final RowCounts NONE = new RowCounts(0, 0, 0, 0, 0, 0);

    public RowCounts plus(RowCounts other) {
        return new RowCounts(
                read + other.read,
                written + other.written,
                filtered + other.filtered,
                rejected + other.rejected,
                expired + other.expired,
                kept + other.kept);
    }
}
