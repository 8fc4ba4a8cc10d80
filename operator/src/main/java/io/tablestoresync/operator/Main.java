package io.tablestoresync.operator;

import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.tablestoresync.operator.policy.Settings;
import io.tablestoresync.operator.resources.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the operator. The only argument is the path of the settings file. */
public final class Main {
    private static final Logger LOG = LoggerFactory.getLogger(Main.class);
    private static final int HTTP_PORT = 8080;

    /** The client's default of ten would block a thread for minutes, and a failed reconciliation is retried anyway. */
    private static final int MAX_REQUEST_RETRIES = 3;

    private Main() {}

    public static void main(String[] args) throws IOException {
        if (args.length != 1) {
            System.err.println("usage: operator SETTINGS.yaml");
            System.exit(2);
        }
        Settings settings = Settings.parse(Files.readString(Path.of(args[0])), System.getenv("WORKER_IMAGE"));
        var config = new ConfigBuilder()
                .withRequestRetryBackoffLimit(MAX_REQUEST_RETRIES)
                .build();
        var client = new KubernetesClientBuilder()
                .withConfig(config)
                .withKubernetesSerialization(Json.createApiSerialization())
                .build();
        String identity = InetAddress.getLocalHost().getHostName();
        var operator = new SyncOperator(client, settings, new InetSocketAddress(HTTP_PORT), identity);
        Runtime.getRuntime().addShutdownHook(new Thread(operator::close));
        try {
            operator.getLeadershipLost().join();
            LOG.error("Exiting, because this replica has lost the lease");
        } catch (CompletionException e) {
            LOG.error("Exiting, because the watches could not start", e.getCause());
        } catch (CancellationException shuttingDown) {
            return;
        }
        System.exit(1);
    }
}
