package io.tablestoresync.worker.engine.state;

import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A write to one row of the state store. A null {@code value} deletes the row. */
public record StateMutation(
        String scope,
        String entry,
        Precondition precondition,
        @Nullable Object value,
        @Nullable String detail,
        String revision) {
    public record Precondition(boolean absent, @Nullable String revision) {
        public static final Precondition NONE = new Precondition(false, null);

        /** The row has the revision of {@code row}, or does not exist if that is null. */
        public static Precondition unchanged(@Nullable StateRow<?> row) {
            return row == null ? new Precondition(true, null) : new Precondition(false, row.revision());
        }
    }

    public static StateMutation put(
            String scope, String entry, Precondition precondition, Object value, @Nullable String detail) {
        String revision = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        return new StateMutation(scope, entry, precondition, value, detail, revision);
    }

    static StateMutation overwrite(String scope, String entry, Object value) {
        return put(scope, entry, Precondition.NONE, value, null);
    }

    static StateMutation delete(String scope, String entry) {
        return delete(scope, entry, Precondition.NONE);
    }

    static StateMutation delete(String scope, String entry, Precondition precondition) {
        return new StateMutation(scope, entry, precondition, null, null, "");
    }
}
