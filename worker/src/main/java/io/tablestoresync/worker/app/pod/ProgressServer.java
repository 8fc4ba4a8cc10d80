package io.tablestoresync.worker.app.pod;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.sun.net.httpserver.HttpServer;
import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.worker.app.Worker;
import io.tablestoresync.worker.engine.concurrent.Threads;
import io.tablestoresync.worker.engine.state.Json;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Serves a worker's progress to the operator, and its metrics to Prometheus. */
public final class ProgressServer implements AutoCloseable {
    private static final int THREAD_COUNT = 4;

    private final HttpServer server;
    private final ExecutorService executor = Executors.newFixedThreadPool(THREAD_COUNT, Threads.createFactory("http"));

    public ProgressServer(InetSocketAddress address, Worker worker) throws IOException {
        // Request timeout in seconds. Without it, a stalled client would block a thread indefinitely.
        System.setProperty("sun.net.httpserver.maxReqTime", "10");
        server = HttpServer.create(address, 0);
        server.setExecutor(executor);
        // Initialized lazily, to keep pod start-up fast.
        Supplier<WorkerMetrics> metrics = Suppliers.memoize(() -> new WorkerMetrics(worker));
        addEndpoint(PodContract.PROGRESS_PATH, "application/json", () -> Json.write(worker.getProgress()));
        Supplier<String> scrape = () -> metrics.get().scrape();
        addEndpoint("/metrics", "text/plain; version=0.0.4; charset=utf-8", scrape);
        server.start();
    }

    public int getPort() {
        return server.getAddress().getPort();
    }

    private void addEndpoint(String path, String contentType, Supplier<String> content) {
        server.createContext(path, exchange -> {
            try (exchange) {
                byte[] body = content.get().getBytes(UTF_8);
                exchange.getResponseHeaders().set("Content-Type", contentType);
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        });
    }

    @Override
    public void close() {
        server.stop(0);
        executor.shutdownNow();
    }
}
