package io.tablestoresync.e2e;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;

/** Diagnostics for the namespace of a failed test. They are printed, since CI may not retain files. */
record FailureDump(Kubectl kubectl, Recorder recorder) {
    private static final int MAX_LOG_LINES = 40;

    String format() {
        return String.join(
                "\n",
                get(kubectl, "tablestore,cronjobs,jobs,pods", "--output=wide"),
                get(kubectl, "events", "--sort-by=.lastTimestamp"),
                get(Installation.KUBECTL, "pods,leases"),
                formatStatuses(),
                formatLogTails(kubectl, line -> true),
                formatLogTails(
                        Installation.KUBECTL, line -> line.contains(kubectl.namespace()) || !line.contains("INFO")),
                "The complete logs are in " + recorder.getDirectory().toAbsolutePath());
    }

    private static String get(Kubectl kubectl, String... args) {
        CommandLine.Result result = kubectl.commandLine().with("get").with(args).tryRun("");
        return result.stdout() + result.stderr();
    }

    /** The distinct statuses of all resources, in order of first appearance. */
    private String formatStatuses() {
        return recorder.getObjects().stream()
                .filter(object -> object.at("/metadata/namespace").asText().equals(kubectl.namespace()))
                .filter(object -> object.at("/status/observedGeneration").asLong() > 0)
                .map(FailureDump::formatStatus)
                .distinct()
                .collect(joining("\n", "", "\n"));
    }

    private static String formatStatus(JsonNode resource) {
        return "%s, generation %s: %s: %s"
                .formatted(
                        resource.at("/metadata/name").asText(),
                        resource.at("/metadata/generation"),
                        ArgoCd.getState(resource),
                        resource.at("/status/message").asText());
    }

    private String formatLogTails(Kubectl namespace, Predicate<String> lineFilter) {
        return recorder.getLogFiles().stream()
                .filter(log -> log.getFileName().toString().startsWith(namespace.namespace() + "_"))
                .sorted()
                .map(log -> "--- %s%n%s".formatted(log.getFileName(), readTail(log, lineFilter)))
                .collect(joining("\n"));
    }

    private static String readTail(Path log, Predicate<String> lineFilter) {
        try {
            List<String> lines =
                    Files.readAllLines(log).stream().filter(lineFilter).toList();
            return String.join("\n", lines.subList(Math.max(0, lines.size() - MAX_LOG_LINES), lines.size()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
