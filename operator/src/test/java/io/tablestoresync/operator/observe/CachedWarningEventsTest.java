package io.tablestoresync.operator.observe;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.EventListBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.MockWebServer;
import io.fabric8.mockwebserver.http.Dispatcher;
import io.fabric8.mockwebserver.http.MockResponse;
import io.fabric8.mockwebserver.http.RecordedRequest;
import io.tablestoresync.operator.resources.Json;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CachedWarningEventsTest {
    @Test
    void sharesOnePaginatedListPerNamespace() {
        List<String> requests = new CopyOnWriteArrayList<>();
        Dispatcher pages = new Dispatcher() {
            @Override
            public MockResponse dispatch(RecordedRequest request) {
                requests.add(request.getPath());
                EventListBuilder page = request.getPath().contains("continue=more")
                        ? new EventListBuilder()
                                .withNewMetadata()
                                .endMetadata()
                                .withItems(buildWarning("a", 1, "older"), buildWarning("b", 1, "rejected"))
                        : new EventListBuilder()
                                .withNewMetadata()
                                .withContinue("more")
                                .endMetadata()
                                .withItems(buildWarning("a", 2, "newer"));
                return new MockResponse()
                        .setResponseCode(200)
                        .setBody(Json.createApiSerialization().asJson(page.build()));
            }
        };
        var server = new KubernetesMockServer(
                new io.fabric8.mockwebserver.Context(), new MockWebServer(), new HashMap<>(), pages, false);
        server.init(InetAddress.getLoopbackAddress(), 0);
        try (KubernetesClient client = server.createClient()) {
            AtomicLong nanos = new AtomicLong();
            var warnings = new CachedWarningEvents(client, new Ticker() {
                @Override
                public long read() {
                    return nanos.get();
                }
            });

            assertThat(Stream.of("a", "b", "c")
                            .map(uid -> warnings.findLatest(buildJob(uid)).orElse("none")))
                    .containsExactly("newer", "rejected", "none");
            assertThat(requests)
                    .hasSize(2)
                    .allMatch(path -> path.contains("involvedObject.kind%3DJob") && path.contains("limit=500"));

            nanos.addAndGet(Duration.ofSeconds(5).toNanos());
            assertThat(warnings.findLatest(buildJob("a"))).contains("newer");
            assertThat(requests).hasSize(4);
        } finally {
            server.destroy();
        }
    }

    private static Job buildJob(String uid) {
        return new JobBuilder()
                .withNewMetadata()
                .withNamespace("test")
                .withUid(uid)
                .endMetadata()
                .build();
    }

    private static Event buildWarning(String uid, int second, String message) {
        return new EventBuilder()
                .withNewInvolvedObject()
                .withUid(uid)
                .endInvolvedObject()
                .withLastTimestamp(Instant.ofEpochSecond(second).toString())
                .withMessage(message)
                .build();
    }
}
