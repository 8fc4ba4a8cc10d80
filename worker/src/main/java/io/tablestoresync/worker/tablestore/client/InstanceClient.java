package io.tablestoresync.worker.tablestore.client;

import static java.util.Objects.requireNonNull;

import com.alicloud.openservices.tablestore.core.Constants;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.aliyun.ots.thirdparty.com.google.protobuf.CodedOutputStream;
import com.aliyun.ots.thirdparty.com.google.protobuf.InvalidProtocolBufferException;
import com.aliyun.ots.thirdparty.com.google.protobuf.Parser;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.worker.engine.concurrent.BufferPool;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.RetryPolicy;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.connector.ServiceTime;
import io.tablestoresync.worker.tablestore.client.HttpConnection.Response;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Sends signed requests to one instance and verifies the responses. It owns its connections and does not retry: see
 * {@link RetryPolicy}.
 */
public final class InstanceClient implements AutoCloseable {
    /** Decodes a verified response, which is the first {@code length} bytes of {@code body}. */
    public interface Decoder<T> {
        T decode(byte[] body, int length, ServiceTime time) throws IOException;

        static <T> Decoder<T> of(Parser<T> parser) {
            return (body, length, time) -> parser.parseFrom(body, 0, length);
        }
    }

    private final DataSourceSpec spec;
    private final CredentialsProvider credentials;
    private final HttpTransport transport;
    private final ErrorTranslator errorTranslator;
    private final BufferPool requestBuffers = new BufferPool(16 << 20);
    private final RequestStats stats = new RequestStats();
    private volatile @Nullable RequestSigner lastSigner;
    private volatile @Nullable ServiceTime serviceTime;

    public InstanceClient(String dataSource, DataSourceSpec spec, SecretProvider secrets, Duration timeout) {
        this.spec = spec;
        credentials = CredentialsProvider.of(dataSource, spec, secrets);
        transport = new HttpTransport(spec.resolveEndpoint(), new TlsContext(spec.caBundle()), timeout);
        errorTranslator = new ErrorTranslator(dataSource, spec);
    }

    public <T> T send(ApiRequest request, Parser<T> parser, CancellationToken cancellation) {
        return send(request, Decoder.of(parser), cancellation);
    }

    public <T> T send(ApiRequest request, Decoder<T> decoder, CancellationToken cancellation) {
        return send(request, byte[]::new, decoder, cancellation);
    }

    /** Throws {@link ServiceException} for service and network errors. */
    public <T> T send(
            ApiRequest request,
            IntFunction<byte[]> bufferAllocator,
            Decoder<T> decoder,
            CancellationToken cancellation) {
        AccessKey key = credentials.getAccessKey(cancellation);
        try {
            return sendOnce(request, key, bufferAllocator, decoder, cancellation);
        } catch (ServiceException e) {
            AccessKey refreshedKey =
                    e.getKind() == ErrorKind.UNAUTHENTICATED ? credentials.refreshAccessKey(key, cancellation) : key;
            if (refreshedKey.equals(key)) {
                throw e;
            }
            return sendOnce(request, refreshedKey, bufferAllocator, decoder, cancellation);
        }
    }

    /** Creates the exception for a row that failed inside the latest successful response to {@code request}. */
    public ServiceException createRowError(ApiRequest request, String code, String message) {
        var error = OtsInternalApi.Error.newBuilder().setCode(code).setMessage(message);
        AccessKey key = requireNonNull(lastSigner).getKey();
        return translateError(request, ErrorClassifier.ROW_STATUS, error.build(), key);
    }

    private ServiceException translateError(ApiRequest request, int status, OtsInternalApi.Error error, AccessKey key) {
        return errorTranslator.translateResponse(request, ErrorResponse.of(status, error, request.getRequestId(), key));
    }

    /** Available only after the first response. */
    public ServiceTime getServiceTime() {
        return requireNonNull(serviceTime);
    }

    public RequestStats getStats() {
        return stats;
    }

    private RequestSigner getSigner(AccessKey key) {
        RequestSigner signer = lastSigner;
        if (signer == null || !signer.isValidFor(key)) {
            signer = new RequestSigner(key, spec, Instant.now());
            lastSigner = signer;
        }
        return signer;
    }

    private Response post(ByteBuffer httpRequest, IntFunction<byte[]> bufferAllocator, CancellationToken cancellation) {
        long startNanos = System.nanoTime();
        int receivedBytes = 0;
        try {
            Response response = transport.post(httpRequest, bufferAllocator, cancellation);
            receivedBytes = response.length();
            return response;
        } finally {
            stats.recordRequest(System.nanoTime() - startNanos, httpRequest.remaining(), receivedBytes);
        }
    }

    private ServiceException recordTransportError(ApiRequest request, String cause, AccessKey key) {
        stats.recordFailure();
        String requestId = ErrorResponse.sanitizeIdentifier(request.getRequestId(), key);
        return errorTranslator.translateTransportError(request, cause, requestId, serviceTime != null);
    }

    private <T> T sendOnce(
            ApiRequest request,
            AccessKey key,
            IntFunction<byte[]> bufferAllocator,
            Decoder<T> decoder,
            CancellationToken cancellation) {
        RequestSigner signer = getSigner(key);
        request.lastRequestId().set("");
        int length = request.body().getSerializedSize();
        byte[] buffer = requestBuffers.acquire(signer.getBodyOffset() + length);
        try {
            request.body().writeTo(CodedOutputStream.newInstance(buffer, signer.getBodyOffset(), length));
            ByteBuffer httpRequest = signer.sign(request.operation(), buffer, length);
            long sentNanos = System.nanoTime();
            Response response = post(httpRequest, bufferAllocator, cancellation);
            request.lastRequestId().set(response.headers().getOrDefault(Constants.OTS_HEADER_REQUEST_ID, ""));
            if (response.status() / 100 != 2) {
                throw parseError(request, response, sentNanos, key);
            }
            signer.verifyResponse(request.operation(), response);
            return decoder.decode(response.body(), response.length(), updateServiceTime(response, sentNanos));
        } catch (UncheckedIOException e) {
            throw recordTransportError(request, ErrorTranslator.describeCause(requireNonNull(e.getCause())), key);
        } catch (MalformedResponseException e) {
            throw recordTransportError(request, requireNonNull(e.getMessage()), key);
        } catch (IOException e) {
            throw recordTransportError(request, "the response cannot be decoded", key);
        } finally {
            requestBuffers.release(buffer);
        }
    }

    private ServiceException parseError(ApiRequest request, Response response, long sentNanos, AccessKey key)
            throws InvalidProtocolBufferException {
        if (!response.headers().containsKey(Constants.OTS_HEADER_REQUEST_ID)) {
            throw new MalformedResponseException(
                    "received a non-Tablestore response with HTTP status " + response.status());
        }
        OtsInternalApi.Error error = OtsInternalApi.Error.parser().parseFrom(response.body(), 0, response.length());
        if (serviceTime == null) {
            // Error responses are unsigned, so their date is used only until a signed response arrives.
            updateServiceTime(response, sentNanos);
        }
        ServiceException exception = translateError(request, response.status(), error, key);
        if (exception.getKind() != ErrorKind.NOT_FOUND && exception.getKind() != ErrorKind.ALREADY_EXISTS) {
            stats.recordFailure();
        }
        return exception;
    }

    /** Falls back to the local clock, because an error response may have no date header. */
    private ServiceTime updateServiceTime(Response response, long sentNanos) {
        String date = response.headers().get(Constants.OTS_HEADER_DATE);
        var responseTime =
                new ServiceTime(date != null ? date : Instant.now().toString(), sentNanos, System.nanoTime());
        serviceTime = responseTime;
        return responseTime;
    }

    @Override
    public void close() {
        transport.close();
    }
}
