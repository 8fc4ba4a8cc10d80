package io.tablestoresync.emulator.cli;

import com.alicloud.openservices.tablestore.SyncClient;
import io.tablestoresync.emulator.client.PlainClients;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import picocli.CommandLine.Option;

/** The options of the commands that call a running emulator. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ClientOptions {
    @Option(names = "--endpoint", required = true, paramLabel = "URL")
    String endpoint;

    @Option(names = "--access-key", required = true, paramLabel = "ID:SECRET")
    AccessKey accessKey;

    /** Runs {@code action} with a per-instance client factory, then shuts the clients down. */
    <T> T withClients(Function<Function<String, SyncClient>, T> action) {
        Map<String, SyncClient> clients = new HashMap<>();
        try {
            return action.apply(instance -> clients.computeIfAbsent(instance, this::connect));
        } finally {
            clients.values().forEach(SyncClient::shutdown);
        }
    }

    private SyncClient connect(String instance) {
        return PlainClients.connect(endpoint, accessKey.id(), accessKey.secret(), instance);
    }
}
