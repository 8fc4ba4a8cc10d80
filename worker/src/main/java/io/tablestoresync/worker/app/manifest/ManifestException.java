package io.tablestoresync.worker.app.manifest;

import java.util.List;

/** Invalid manifests. Each error has a location and a cause, and never includes a Secret value. */
public final class ManifestException extends RuntimeException {
    private final List<String> errors;

    ManifestException(String location, String problem) {
        this(location + ": " + problem);
    }

    ManifestException(String problem) {
        this(List.of(problem));
    }

    ManifestException(List<String> errors) {
        super(String.join("\n", errors));
        this.errors = errors;
    }

    List<String> getErrors() {
        return errors;
    }
}
