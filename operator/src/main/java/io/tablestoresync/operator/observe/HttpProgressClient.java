package io.tablestoresync.operator.observe;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Pod;
import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.pod.Report;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

public final class HttpProgressClient implements JobObserver.ProgressClient {
    /** Far larger than any report. Any tenant can create a pod with these labels, and all tenants share the heap. */
    private static final long MAX_RESPONSE_BYTES = 1 << 20;

    private final HttpClient http;
    private final int port;
    private final Duration timeout;

    public HttpProgressClient(int port, Duration timeout) {
        this.http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build();
        this.port = port;
        this.timeout = timeout;
    }

    @Override
    public CompletableFuture<Optional<Report>> fetchReport(Pod pod) {
        String address = pod.getStatus().getPodIP();
        if (address == null) {
            return CompletableFuture.completedFuture(Optional.empty());
        }
        String host = address.contains(":") ? "[" + address + "]" : address;
        URI uri = URI.create("http://" + host + ":" + port + PodContract.PROGRESS_PATH);
        HttpRequest request = HttpRequest.newBuilder(uri).timeout(timeout).build();
        return http.sendAsync(request, HttpProgressClient::createBoundedSubscriber)
                .thenApply(response -> ReportParser.parseCompleteReport(response.body()))
                // The request timeout covers only the response headers.
                .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(error -> Optional.empty());
    }

    private static HttpResponse.BodySubscriber<String> createBoundedSubscriber(HttpResponse.ResponseInfo response) {
        if (response.headers().firstValueAsLong("Content-Length").orElse(Long.MAX_VALUE) > MAX_RESPONSE_BYTES) {
            throw new IllegalArgumentException("Content-Length is missing or exceeds MAX_RESPONSE_BYTES");
        }
        return HttpResponse.BodySubscribers.ofString(UTF_8);
    }
}
