package io.tablestoresync.api.status;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Zero and empty values are omitted, so that more tables fit in a termination message. */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public record TableStatus(
        @JsonProperty("source") @JsonPropertyDescription("Source table.")
        String source,

        @JsonProperty("target") @JsonPropertyDescription("Target table.")
        String target,

        @JsonProperty("phase") @JsonPropertyDescription("Phase of this table, in a job with source.tables.") @Nullable
        Phase phase,

        @JsonProperty("reason")
        @JsonPropertyDescription("Reason code of the phase, unless the table succeeded.")
        @Nullable
        String reason,

        @JsonProperty("message")
        @JsonPropertyDescription("Human-readable description, if the table has failed or waits for another job.")
        @Nullable
        String message,

        @JsonProperty("rows") @JsonPropertyDescription("Rows read, in a job with source.tables.")
        long rows,

        @JsonProperty("rejected") @JsonPropertyDescription("Rows rejected.")
        long rejected,

        @JsonProperty("lag") @JsonPropertyDescription("Replication lag, while changes are replicated.") @Nullable
        String lag,

        @JsonProperty("created") @JsonPropertyDescription("Whether the run created the target.")
        boolean created,

        @JsonProperty("replaced")
        @JsonPropertyDescription("Whether the run emptied the target, by dropping it and creating it again.")
        boolean replaced,

        @JsonProperty("series") @JsonPropertyDescription("Series whose metadata was copied.")
        long series,

        @JsonProperty("notes") @JsonPropertyDescription("Features of the source that were not copied to the target.")
        List<String> notes,

        @JsonProperty("plan") @JsonPropertyDescription("In a dry run, what a run would do.") @Nullable
        TablePlan plan) {

    public TableStatus {
        notes = notes == null ? List.of() : notes;
    }

    /** For a single-table job, whose own status has the phase and the counts. */
    public static TableStatus of(
            String source, String target, boolean created, boolean replaced, long series, List<String> notes) {
        return new TableStatus(source, target, null, null, null, 0, 0, null, created, replaced, series, notes, null);
    }

    public static TableStatus createPlanned(String source, String target, List<String> notes, TablePlan plan) {
        return new TableStatus(source, target, null, null, null, 0, 0, null, false, false, 0, notes, plan);
    }

    /** Returns a copy with less detail, or an equal value if none is left. */
    public TableStatus truncateDetail() {
        return plan != null && !plan.columns().isEmpty()
                ? withDetail(message, notes, plan.truncateColumns())
                : withDetail(null, List.of(), plan);
    }

    private TableStatus withDetail(@Nullable String newMessage, List<String> newNotes, @Nullable TablePlan newPlan) {
        return new TableStatus(
                source,
                target,
                phase,
                reason,
                newMessage,
                rows,
                rejected,
                lag,
                created,
                replaced,
                series,
                newNotes,
                newPlan);
    }
}
