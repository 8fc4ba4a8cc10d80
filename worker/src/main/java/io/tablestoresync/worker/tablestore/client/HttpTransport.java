package io.tablestoresync.worker.tablestore.client;

import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.Threads;
import io.tablestoresync.worker.tablestore.client.HttpConnection.Response;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;

/**
 * Blocking HTTP to one endpoint, without retries or redirects. The SDK's client is not used: it cannot abort a request
 * when a lease expires or read into a pooled buffer, and it costs more CPU than the copy itself.
 */
final class HttpTransport implements AutoCloseable {
    /** Below the SDK's idle timeout, so that the service has not closed a connection when it is reused. */
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(4);

    private static final int TIMEOUTS_PER_EXCHANGE = 4;

    private final URI endpoint;
    private final TlsContext tlsContext;
    private final Duration timeout;

    /** Most recently used first, so that surplus connections expire at the tail. */
    private final Deque<HttpConnection> idleConnections = new LinkedBlockingDeque<>();

    private final Set<HttpConnection> activeConnections = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService watchdog =
            Executors.newSingleThreadScheduledExecutor(Threads.createFactory("watchdog"));

    /** Whether the last exchange took over half of the timeout. If so, the next read timeout is doubled. */
    private volatile boolean lastExchangeSlow;

    /** {@code timeout} limits each socket read, and {@link #TIMEOUTS_PER_EXCHANGE} times that limits an exchange. */
    HttpTransport(String endpoint, TlsContext tlsContext, Duration timeout) {
        this.tlsContext = tlsContext;
        this.endpoint = URI.create(endpoint);
        this.timeout = timeout;
        var unused = watchdog.scheduleWithFixedDelay(
                this::closeExpiredConnections, timeout.toNanos(), timeout.toNanos(), TimeUnit.NANOSECONDS);
    }

    Response post(ByteBuffer request, IntFunction<byte[]> bufferAllocator, CancellationToken cancellation) {
        HttpConnection connection = acquireConnection();
        boolean reusable = false;
        long startNanos = System.nanoTime();
        try {
            Response response = cancellation.runAbortable(
                    connection::close, () -> exchange(connection, request, bufferAllocator, cancellation));
            reusable = !"close".equalsIgnoreCase(response.headers().get("connection"));
            return response;
        } finally {
            lastExchangeSlow = System.nanoTime() - startNanos > timeout.toNanos() / 2;
            activeConnections.remove(connection);
            if (reusable && !watchdog.isShutdown()) {
                connection.resetTimer();
                idleConnections.addFirst(connection);
            } else {
                connection.close();
            }
        }
    }

    private Response exchange(
            HttpConnection connection,
            ByteBuffer request,
            IntFunction<byte[]> bufferAllocator,
            CancellationToken cancellation) {
        try {
            Duration readTimeout = lastExchangeSlow ? timeout.multipliedBy(2) : timeout;
            if (!connection.isConnected()) {
                connection.connect(endpoint, tlsContext, readTimeout);
                // The lease may have expired while connecting.
                cancellation.throwIfCancelled();
            }
            return connection.exchange(request, bufferAllocator, readTimeout);
        } catch (IOException e) {
            if (cancellation.isAborted()) {
                throw new CancellationException();
            }
            throw new UncheckedIOException(hasTimedOut(connection) ? new SocketTimeoutException() : e);
        }
    }

    private HttpConnection acquireConnection() {
        HttpConnection connection = idleConnections.pollFirst();
        while (connection != null && (connection.isClosed() || connection.hasTimerExceeded(IDLE_TIMEOUT))) {
            connection.close();
            connection = idleConnections.pollFirst();
        }
        HttpConnection acquired = connection != null ? connection : new HttpConnection();
        acquired.resetTimer();
        activeConnections.add(acquired);
        return acquired;
    }

    private boolean hasTimedOut(HttpConnection connection) {
        return connection.hasTimerExceeded(timeout.multipliedBy(TIMEOUTS_PER_EXCHANGE));
    }

    private void closeExpiredConnections() {
        activeConnections.stream().filter(this::hasTimedOut).forEach(HttpConnection::close);
        for (HttpConnection connection : List.copyOf(idleConnections)) {
            if (connection.hasTimerExceeded(IDLE_TIMEOUT) && idleConnections.remove(connection)) {
                connection.close();
            }
        }
    }

    @Override
    public void close() {
        watchdog.shutdownNow();
        activeConnections.forEach(HttpConnection::close);
        idleConnections.forEach(HttpConnection::close);
    }
}
