package io.tablestoresync.api.status;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;

public record Verification(
        @JsonProperty("missing") @JsonPropertyDescription("Source rows that are missing from the target.")
        long missing,

        @JsonProperty("different") @JsonPropertyDescription("Rows whose values differ.")
        long different,

        @JsonProperty("extra") @JsonPropertyDescription("Target rows that are not in the source.")
        long extra,

        @JsonProperty("changed")
        @JsonPropertyDescription("Rows that differ only because the source changed after the end of the copy.")
        long changed,

        @JsonProperty("repaired") @JsonPropertyDescription("Rows rewritten by repair before the last check.")
        long repaired) {
    public String formatCounts() {
        return "%d missing, %d different, %d extra%s"
                .formatted(missing, different, extra, changed == 0 ? "" : ", " + changed + " changed since the copy");
    }

    public Verification plus(Verification other) {
        return new Verification(
                missing + other.missing,
                different + other.different,
                extra + other.extra,
                changed + other.changed,
                repaired + other.repaired);
    }
}
