package io.tablestoresync.worker.engine.state;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tablestoresync.worker.engine.connector.RowKey;
import org.jspecify.annotations.Nullable;

/** A rejected row, or a difference that verification found. It has the row's key and never a value. */
public record RowIssue(
        @JsonProperty("id") String id,
        @JsonProperty("kind") Kind kind,
        @JsonProperty("table") String table,
        @JsonProperty("key") RowKey key,
        @JsonProperty("reason") @Nullable String reason) {
    /** The names are stored and printed. */
    public enum Kind {
        Rejected,
        Missing,
        Different,
        Extra,
        /** Missing, Different or Extra, but the source row was written after the copy. */
        Changed
    }

    /** The stored form. {@code keyHash} identifies the key in the stream. */
    public record Entry(
            @JsonProperty("finding") RowIssue issue,
            @JsonProperty("keyHash") long keyHash) {
        public Entry markChanged() {
            return new Entry(new RowIssue(issue.id, Kind.Changed, issue.table, issue.key, issue.kind.name()), keyHash);
        }

        /** The kind before {@link #markChanged}. */
        public Kind getOriginalKind() {
            return issue.kind() == Kind.Changed ? Kind.valueOf(requireNonNull(issue.reason())) : issue.kind();
        }
    }

    /** A replayed row gets the same id. */
    public static String formatId(long step, WorkUnit unit, long ordinal) {
        return step + "-" + unit.id() + "-" + ordinal;
    }
}
