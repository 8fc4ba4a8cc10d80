package io.tablestoresync.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/** Serves {@code /healthz}, {@code /readyz} and {@code /metrics}. */
final class MonitoringServer implements AutoCloseable {
    private final ExecutorService executor = Executors.newFixedThreadPool(4);
    private final HttpServer server;

    MonitoringServer(InetSocketAddress address, BooleanSupplier watchesHealthy, PrometheusMeterRegistry metrics)
            throws IOException {
        server = HttpServer.create(address, 0);
        // Liveness ignores the watches: they reconnect automatically, and a restart would not help.
        server.createContext("/healthz", exchange -> sendResponse(exchange, 200, "ok\n"));
        server.createContext("/readyz", exchange -> {
            boolean ready = watchesHealthy.getAsBoolean();
            sendResponse(exchange, ready ? 200 : 503, ready ? "ok\n" : "a watch of the API server is down\n");
        });
        server.createContext("/metrics", exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
                exchange.sendResponseHeaders(200, 0);
                metrics.scrape(exchange.getResponseBody());
            }
        });
        // A slow scrape must not block the probes.
        server.setExecutor(executor);
        server.start();
    }

    int getPort() {
        return server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
        executor.shutdownNow();
    }

    private static void sendResponse(HttpExchange exchange, int status, String text) throws IOException {
        try (exchange) {
            byte[] body = text.getBytes(UTF_8);
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
