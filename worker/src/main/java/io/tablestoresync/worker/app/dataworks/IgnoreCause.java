package io.tablestoresync.worker.app.dataworks;

/** Why a script parameter has no counterpart in the manifests. */
enum IgnoreCause {
    PLATFORM("they apply only to DataWorks or DataX"),
    TUNING("batching, concurrency and retries are adaptive; see workers, limits and retry"),
    SIZE_LIMIT("only the service's limits apply, and a row that exceeds them is rejected"),
    STATE("offsets are stored in the target's state table, and the source is only read"),
    NO_EFFECT("they have no effect in this script");

    private final String description;

    IgnoreCause(String description) {
        this.description = description;
    }

    String formatComment(Iterable<String> parameters) {
        return "Ignored (%s): %s.".formatted(description, String.join(", ", parameters));
    }
}
