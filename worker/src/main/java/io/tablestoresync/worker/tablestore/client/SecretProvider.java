package io.tablestoresync.worker.tablestore.client;

import java.util.Optional;

/** Reads Secret values: from mounted files in a pod, and from manifests in the CLI. */
public interface SecretProvider {
    Optional<String> read(String secret, String key);

    /** Reads an environment variable. RRSA passes the pod's identity in these. */
    default Optional<String> findVariable(String name) {
        return Optional.ofNullable(System.getenv(name));
    }
}
