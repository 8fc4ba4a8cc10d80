package io.tablestoresync.worker.engine.state;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A row of the state store.
 *
 * @param revision changes with every write; a conditional write names the revision that it expects
 * @param detail a large second value, which is read only on request and kept by writes that omit it
 */
public record StateRow<T>(
        String entry, String revision, T value, @Nullable String detail) {
    <U> StateRow<U> withValue(U next) {
        return new StateRow<>(entry, revision, next, detail);
    }

    /** For a row whose value is JSON text. */
    public <U> StateRow<U> parse(Class<U> type) {
        return withValue(Json.readStored(value.toString(), type, entry));
    }

    public <U> U parseDetail(Class<U> type) {
        return Json.readStored(requireNonNull(detail), type, entry);
    }
}
