package io.tablestoresync.e2e;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** kubectl in one namespace. */
record Kubectl(String namespace, CommandLine commandLine) {

    Kubectl(String namespace) {
        this(namespace, CommandLine.inCluster("kubectl", "--namespace=" + namespace));
    }

    Kubectl impersonate(String user) {
        return new Kubectl(namespace, commandLine.with("--as=" + user));
    }

    String run(String... args) {
        return runWithInput("", args);
    }

    String runWithInput(String input, String... args) {
        return commandLine.with(args).run(input);
    }

    CommandLine.Result tryRun(String input, String... args) {
        return commandLine.with(args).tryRun(input);
    }

    JsonNode get(String... args) {
        return Documents.parseJson(
                commandLine.with("get", "--output=json").with(args).run(""));
    }

    List<JsonNode> list(String... args) {
        return get(args).path("items").valueStream().toList();
    }

    JsonNode getRaw(String path) {
        return Documents.parseJson(run("get", "--raw=" + path));
    }

    boolean isAllowed(String... action) {
        return commandLine
                .with("auth", "can-i")
                .with(action)
                .tryRun("")
                .stdout()
                .startsWith("yes");
    }

    void waitFor(String condition, String... resources) {
        commandLine
                .with("wait", "--for=" + condition, "--timeout=" + Polling.TIMEOUT.toSeconds() + "s")
                .with(resources)
                .run("");
    }

    /** The response of {@code /metrics} on {@code pod}. */
    String getMetrics(String pod) {
        return run("get", "--raw=/api/v1/namespaces/%s/pods/%s:8080/proxy/metrics".formatted(namespace, pod));
    }

    /** Waits for a version of {@code resource} that matches. A transient version may be missed. */
    JsonNode waitUntil(String resource, Predicate<JsonNode> predicate) {
        AtomicReference<JsonNode> latest = new AtomicReference<>(get(resource));
        Instant deadline = Instant.now().plus(Polling.TIMEOUT);
        while (!predicate.test(latest.get())) {
            if (Instant.now().isAfter(deadline)) {
                throw new AssertionError("timed out waiting for %s; its status is %s"
                        .formatted(resource, latest.get().path("status")));
            }
            watch(
                    version -> {
                        latest.set(version);
                        return !predicate.test(version);
                    },
                    resource,
                    "--request-timeout=30s");
        }
        return latest.get();
    }

    /** Passes every version of {@code resources} to {@code observer}, until it returns false or the watch ends. */
    void watch(Predicate<JsonNode> observer, String... resources) {
        try {
            Process process = new ProcessBuilder(commandLine
                            .with("get", "--watch", "--output=json")
                            .with(resources)
                            .arguments())
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try (JsonParser versions = Documents.JSON.createParser(process.getInputStream())) {
                boolean watching = true;
                while (watching && versions.nextToken() != null) {
                    watching = observer.test(versions.readValueAsTree());
                }
            } finally {
                CommandLine.killProcessTree(process);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
