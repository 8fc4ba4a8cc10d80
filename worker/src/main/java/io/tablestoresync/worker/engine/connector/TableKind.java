package io.tablestoresync.worker.engine.connector;

/** Stored in the state table by name. */
public enum TableKind {
    TIME_SERIES("time series table"),
    WIDE("wide table");

    private final String displayName;

    TableKind(String displayName) {
        this.displayName = displayName;
    }

    public String getDisplayName() {
        return displayName;
    }
}
