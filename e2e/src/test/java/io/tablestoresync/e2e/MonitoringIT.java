package io.tablestoresync.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MonitoringIT {
    private static final Pattern SERIES = Pattern.compile("(tablestore_sync_\\w+)(\\{[^}]*})?");
    private static final Pattern LABEL = Pattern.compile("(\\w+)(?:=|!=|!~|=~)\"");

    /** The labels that the PodMonitor adds to a worker's series. */
    private static final Set<String> TARGET_LABELS = Set.of("kind", "namespace", "name");

    @RegisterExtension
    final TestNamespace namespace = new TestNamespace();

    private final Kubectl kubectl = namespace.kubectl;

    @Test
    void referencesOnlyExportedMetrics() {
        namespace.applySecretAndDataSources();
        LiveTable source = LiveTable.fill(namespace, 1000);
        namespace.applySyncJob("follow", source.name(), "mode: Continuous");
        namespace.applyYearlyCopy();
        namespace.runAction("syncschedule/yearly", "run-now");
        namespace.waitForPhase("syncschedule/yearly", "Succeeded");
        namespace.waitForReason("syncjob/follow", "CaughtUp");

        List<JsonNode> monitors = renderPodMonitors();
        List<String> operators = listSelectedPods(monitors.get(0), Installation.KUBECTL);
        assertThat(operators).containsExactlyInAnyOrderElementsOf(Installation.listPods());
        String worker = namespace.waitForWorkers(1).get(0);
        assertThat(listSelectedPods(monitors.get(1), kubectl))
                .as("the Continuous and the scheduled worker, but no probe")
                .contains(worker)
                .anyMatch(pod -> pod.startsWith("yearly-"))
                .allMatch(pod -> pod.matches("(follow|yearly)-.*"));

        // The lag metric is exported only if the operator's latest poll did not time out.
        Polling.waitUntilAsserted(() -> assertReferencedMetricsAreExported(operators, worker));
    }

    private void assertReferencedMetricsAreExported(List<String> operators, String worker) throws IOException {

        String operatorMetrics = operators.stream()
                .map(pod -> namespace.getRecorder().scrape(Installation.KUBECTL, pod))
                .collect(joining());
        Map<String, Set<String>> exported = parseLabelsByMetric(operatorMetrics);
        parseLabelsByMetric(namespace.getRecorder().scrape(kubectl, worker)).forEach((metric, labels) -> {
            labels.addAll(TARGET_LABELS);
            exported.put(metric, labels);
        });

        assertThat(operatorMetrics.lines().filter(line -> line.contains(kubectl.namespace())))
                .anyMatch(line ->
                        line.matches("tablestore_sync_rows\\{.*name=\"yearly\".*outcome=\"written\".*} 1000(\\.0)?"));
        assertThat(parseLabelsByMetric(readQueries())).isNotEmpty().allSatisfy((metric, labels) -> {
            assertThat(exported).containsKey(metric);
            assertThat(labels).as(metric).isSubsetOf(exported.get(metric));
        });
        assertThat(getMetricFamilies(parseLabelsByMetric(Files.readString(Path.of("../docs/reference/metrics.md")))))
                .containsExactlyInAnyOrderElementsOf(getMetricFamilies(exported));
    }

    private static String readQueries() {
        return Stream.of("alerts.yaml", "dashboard.json")
                .map(file -> Documents.readYamlFile("../config/monitoring/" + file))
                .flatMap(file -> Stream.of("expr", "query").flatMap(field -> file.findValuesAsText(field).stream()))
                .collect(joining("\n"));
    }

    /** {@code text} is a scrape or a PromQL query. */
    private static Map<String, Set<String>> parseLabelsByMetric(String text) {
        Map<String, Set<String>> labels = new HashMap<>();
        SERIES.matcher(text.replaceAll("(?m)^# (HELP|TYPE) .*", ""))
                .results()
                .forEach(series -> labels.computeIfAbsent(series.group(1), metric -> new HashSet<>())
                        .addAll(LABEL.matcher(series.group())
                                .results()
                                .map(label -> label.group(1))
                                .toList()));
        return labels;
    }

    /** The series of a histogram form one family. */
    private static List<String> getMetricFamilies(Map<String, Set<String>> metrics) {
        return metrics.keySet().stream()
                .map(metric -> metric.replaceAll("_(bucket|count|sum|max)$", ""))
                .distinct()
                .toList();
    }

    /** The operator's PodMonitor, then the workers'. */
    private static List<JsonNode> renderPodMonitors() {
        return Documents.parseYaml(Installation.HELM
                .with("template", Installation.NAME, Installation.CHART, "--set=monitoring.podMonitor.enabled=true")
                .with("--show-only=templates/monitoring.yaml")
                .run(""));
    }

    /** The pods that match the monitor's selector and have its port. */
    private static List<String> listSelectedPods(JsonNode monitor, Kubectl kubectl) {
        JsonNode selector = monitor.at("/spec/selector");
        Stream<String> labels = selector.path("matchLabels")
                .propertyStream()
                .map(label -> label.getKey() + "=" + label.getValue().asText());
        Stream<String> expressions = selector.path("matchExpressions")
                .valueStream()
                .map(expression -> "%s in (%s)"
                        .formatted(
                                expression.path("key").asText(),
                                expression
                                        .path("values")
                                        .valueStream()
                                        .map(JsonNode::asText)
                                        .collect(joining(","))));
        return kubectl
                .list("pods", "--selector=" + Stream.concat(labels, expressions).collect(joining(",")))
                .stream()
                .filter(pod -> pod.at("/spec/containers/0/ports/0/name")
                        .equals(monitor.at("/spec/podMetricsEndpoints/0/port")))
                .map(pod -> pod.at("/metadata/name").asText())
                .toList();
    }
}
