package io.tablestoresync.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Records cluster state during the tests, since much of it is deleted before they end: every version of the project's
 * objects, the logs of its containers, and the metrics that tests have scraped.
 */
final class Recorder implements AutoCloseable {
    private static final List<String> KINDS =
            List.of("datasources", "syncjobs", "syncschedules", "events", "jobs", "cronjobs", "configmaps");

    private final Queue<JsonNode> objects = new ConcurrentLinkedQueue<>();
    private final Queue<String> metrics = new ConcurrentLinkedQueue<>();
    private final Map<Path, Process> logs = new ConcurrentHashMap<>();
    private final Path directory;
    private volatile boolean closed;

    private Recorder() {
        try {
            directory = Files.createTempDirectory(Path.of("target"), "logs-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        KINDS.forEach(kind -> watch(objects::add, kind, "--all-namespaces"));
        watch(this::recordPod, "pods", "--all-namespaces", "--selector=app.kubernetes.io/name=tablestore-sync");
    }

    /** The first call starts the recorder, and JUnit closes it after the last test. */
    static Recorder of(ExtensionContext context) {
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(Recorder.class, key -> new Recorder(), Recorder.class);
    }

    String scrape(Kubectl kubectl, String pod) {
        String text = kubectl.getMetrics(pod);
        metrics.add(text);
        return text;
    }

    List<JsonNode> getObjects() {
        return List.copyOf(objects);
    }

    List<String> getMetrics() {
        return List.copyOf(metrics);
    }

    /** Named NAMESPACE_POD_CONTAINER_RESTARTS.log. */
    List<Path> getLogFiles() {
        return List.copyOf(logs.keySet());
    }

    Path getDirectory() {
        return directory;
    }

    @Override
    public void close() {
        closed = true;
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    }

    /** Restarts the watch when the API server closes it, for example after a CRD change. */
    private void watch(Consumer<JsonNode> observer, String... resources) {
        Thread watcher = new Thread(() -> {
            while (!closed) {
                Installation.KUBECTL.watch(
                        version -> {
                            observer.accept(version);
                            return !closed;
                        },
                        resources);
            }
        });
        watcher.setDaemon(true);
        watcher.start();
    }

    private void recordPod(JsonNode pod) {
        objects.add(pod);
        String namespace = pod.at("/metadata/namespace").asText();
        String name = pod.at("/metadata/name").asText();
        for (JsonNode container : pod.at("/status/containerStatuses")) {
            if (!container.path("state").has("waiting")) {
                String containerName = container.path("name").asText();
                CommandLine logsCommand =
                        new Kubectl(namespace).commandLine().with("logs", "--follow", name, containerName);
                String file =
                        "%s_%s_%s_%s.log".formatted(namespace, name, containerName, container.path("restartCount"));
                logs.computeIfAbsent(directory.resolve(file), log -> start(logsCommand, log));
            }
        }
    }

    private static Process start(CommandLine commandLine, Path output) {
        try {
            return new ProcessBuilder(commandLine.arguments())
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
