package io.tablestoresync.worker.engine.state;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.connector.SourceTime;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a job has selected.
 *
 * @param startTime when it first selected them
 * @param indexes matching names that are indexes, which need not be described again
 * @param outputs the tables that the job writes in the source's instance; {@code #} is a digit of a time expression
 * @param note says what could not be listed
 */
public record TableSet(
        @JsonProperty("startMicros") SourceTime startTime,
        @JsonProperty("tables") List<Entry> tables,
        @JsonProperty("indexes") Set<String> indexes,
        @JsonProperty("outputs") Set<String> outputs,
        @JsonProperty("note") @Nullable String note) {
    public static final TableSet NONE = new TableSet(SourceTime.EPOCH, List.of(), Set.of(), Set.of(), null);

    /**
     * One selected table.
     *
     * @param shared whether other tables are, or later could be, routed to its target
     * One selected table.
     *
     * @param sharedWithEncryptedSource true if an encrypted table writes to its target or change log; otherwise null
     * @param absentAt null unless the table was discovered later; then the last time at which the job did not have it
     * @param rejection why a table that was discovered later cannot be added
     */
    public record Entry(
            @JsonProperty("table") String table,
            @JsonProperty("target") String target,
            @JsonProperty("shared") boolean shared,

            @JsonProperty("sharedWithEncryptedSource") @Nullable
            Boolean sharedWithEncryptedSource,

            @JsonProperty("absentAt") @Nullable Instant absentAt,
            @JsonProperty("droppedAt") @Nullable Instant droppedAt,
            @JsonProperty("refusal") @Nullable Rejection rejection) {
        public boolean isRunnable() {
            return droppedAt == null && rejection == null;
        }

        public Entry withDroppedAt(@Nullable Instant time) {
            return new Entry(table, target, shared, sharedWithEncryptedSource, absentAt, time, rejection);
        }
    }

    public record Rejection(
            @JsonProperty("reason") Reason reason,
            @JsonProperty("message") String message) {}

    public List<Entry> listRunnable() {
        return tables.stream().filter(Entry::isRunnable).toList();
    }

    public TableSet withTables(List<Entry> next) {
        return new TableSet(startTime, next, indexes, outputs, note);
    }
}
