package io.tablestoresync.worker.tablestore.client;

import com.google.common.base.Ascii;
import io.tablestoresync.worker.engine.connector.ResponseTooLargeException;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;

/** One HTTP connection, used by one thread at a time. Any thread may close it to abort the request in flight. */
public final class HttpConnection {
    /** Well above the documented page sizes, because a wide row has no size limit and may arrive in one response. */
    public static final int MAX_RESPONSE_BYTES = 32 << 20;

    private static final int CONNECT_TIMEOUT_MILLIS = 4000;
    private static final Http1Config HTTP_CONFIG = Http1Config.custom()
            // Fits the response headers; bodies bypass it. Each of hundreds of connections has two buffers.
            .setBufferSize(2 << 10)
            .setMaxLineLength(16 << 10)
            .setMaxHeaderCount(100)
            .build();

    private final Socket socket = new Socket();
    private final DefaultBHttpClientConnection http = new DefaultBHttpClientConnection(HTTP_CONFIG);
    private OutputStream out = OutputStream.nullOutputStream();
    private volatile long timerStartNanos = System.nanoTime();

    void connect(URI endpoint, TlsContext tlsContext, Duration timeout) throws IOException {
        boolean secure = endpoint.getScheme().equalsIgnoreCase("https");
        int port = endpoint.getPort() >= 0 ? endpoint.getPort() : secure ? 443 : 80;
        socket.setTcpNoDelay(true);
        socket.setSoTimeout((int) timeout.toMillis());
        socket.connect(new InetSocketAddress(endpoint.getHost(), port), CONNECT_TIMEOUT_MILLIS);
        if (!secure) {
            http.bind(socket);
            out = socket.getOutputStream();
            return;
        }
        SSLSocket tls = (SSLSocket)
                tlsContext.getSslContext().getSocketFactory().createSocket(socket, endpoint.getHost(), port, true);
        SSLParameters parameters = tls.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        tls.setSSLParameters(parameters);
        tls.startHandshake();
        http.bind(tls, socket);
        out = tls.getOutputStream();
    }

    boolean isConnected() {
        return socket.isConnected();
    }

    /** {@code request} is a complete HTTP request, including headers and body. */
    Response exchange(ByteBuffer request, IntFunction<byte[]> bufferAllocator, Duration timeout) throws IOException {
        socket.setSoTimeout((int) timeout.toMillis());
        out.write(request.array(), request.arrayOffset() + request.position(), request.remaining());
        try {
            ClassicHttpResponse response = http.receiveResponseHeader();
            http.receiveResponseEntity(response);
            return readResponse(response, bufferAllocator);
        } catch (HttpException e) {
            throw new MalformedResponseException("the response is not valid HTTP");
        }
    }

    /** Called when an exchange or an idle period starts. */
    void resetTimer() {
        timerStartNanos = System.nanoTime();
    }

    boolean hasTimerExceeded(Duration duration) {
        return System.nanoTime() - timerStartNanos > duration.toNanos();
    }

    boolean isClosed() {
        return socket.isClosed();
    }

    void close() {
        try {
            socket.close();
        } catch (IOException e) {
            // The connection is discarded anyway.
        }
    }

    private static Response readResponse(ClassicHttpResponse response, IntFunction<byte[]> bufferAllocator)
            throws IOException {
        SortedMap<String, String> headers = new TreeMap<>();
        for (Header header : response.getHeaders()) {
            headers.put(Ascii.toLowerCase(header.getName()), header.getValue());
        }
        HttpEntity entity = response.getEntity();
        InputStream content = entity == null ? InputStream.nullInputStream() : entity.getContent();
        long length = entity == null ? 0 : entity.getContentLength();
        if (length < 0) {
            byte[] chunks = content.readNBytes(MAX_RESPONSE_BYTES + 1);
            content = new ByteArrayInputStream(chunks);
            length = chunks.length;
        }
        if (length > MAX_RESPONSE_BYTES) {
            throw new ResponseTooLargeException(length);
        }
        byte[] body = bufferAllocator.apply((int) length);
        if (content.readNBytes(body, 0, (int) length) < length) {
            throw new EOFException();
        }
        return new Response(response.getCode(), headers, body, (int) length);
    }

    /** Header names are lowercase. Only the first {@code length} bytes of {@code body} are valid. */
    @SuppressWarnings("ArrayRecordComponent") // A pooled buffer, never compared.
    record Response(int status, SortedMap<String, String> headers, byte[] body, int length) {}
}
