package io.tablestoresync.operator.observe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpProgressClientTest {
    private static final Pod POD =
            new PodBuilder().withNewStatus().withPodIP("127.0.0.1").endStatus().build();

    @Test
    void parsesReportFromNewerWorker() throws IOException {
        assertThat(fetchReport("{\"phase\":\"Running\",\"reason\":\"Copying\",\"message\":\"On it.\",\"novelty\":1}"))
                .contains(Report.create(Phase.RUNNING, Reason.Copying, "On it."));
        assertThat(fetchReport("{\"phase\":\"Running\",\"reason\":\"FutureReason\",\"message\":\"Details.\"}"))
                .contains(Report.create(Phase.RUNNING, Reason.Unknown, "FutureReason: Details."));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "{}", "<html>", "{\"phase\":\"Runn"})
    void ignoresMalformedResponse(String body) throws IOException {
        assertThat(fetchReport(body)).isEmpty();
    }

    @Test
    void ignoresOversizedResponse() throws IOException {
        assertThat(fetchReport("{\"phase\":\"Running\",\"reason\":\"Copying\",\"message\":\"%s\"}"
                        .formatted("x".repeat(1 << 20))))
                .isEmpty();
    }

    private static Optional<Report> fetchReport(String body) throws IOException {
        HttpServer worker =
                HttpServer.create(new InetSocketAddress(POD.getStatus().getPodIP(), 0), 0);
        worker.createContext(PodContract.PROGRESS_PATH, exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, body.length());
                exchange.getResponseBody().write(body.getBytes(UTF_8));
            }
        });
        worker.start();
        try {
            return new HttpProgressClient(worker.getAddress().getPort(), Duration.ofMinutes(1))
                    .fetchReport(POD)
                    .join();
        } finally {
            worker.stop(0);
        }
    }
}
