package io.tablestoresync.worker.app.pod;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.tablestore.client.SecretProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** Reads Secret volumes: one directory per Secret and one file per key, which the kubelet updates in place. */
public record MountedSecrets(Path directory) implements SecretProvider {
    @Override
    public Optional<String> read(String secret, String key) {
        try {
            return Optional.of(
                    new String(Files.readAllBytes(directory.resolve(secret).resolve(key)), UTF_8));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            String message = "Key %s of Secret %s cannot be read from its volume.".formatted(key, secret);
            throw new RunFailure(Reason.CredentialsMissing, message);
        }
    }
}
