package io.tablestoresync.worker.tablestore.client;

import com.aliyun.ots.thirdparty.com.google.protobuf.Message;
import com.aliyun.ots.thirdparty.com.google.protobuf.Parser;
import com.google.common.util.concurrent.RateLimiter;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.RequestThrottle;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.RetryPolicy;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.tablestore.client.InstanceClient.Decoder;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Sends the requests for one table, with throttling and retries.
 *
 * @param tableChangeLimiter limits the rate of table creation and deletion in the instance
 */
public record TableClient(
        TableRef ref,
        InstanceClient client,
        RequestThrottle throttle,
        RateLimiter tableChangeLimiter,
        RetryPolicy retryPolicy,
        CreationGracePeriod gracePeriod) {

    /** Returns a client for another table of the same instance that shares the connections. */
    public TableClient withTable(TableRef other) {
        return new TableClient(other, client, throttle, tableChangeLimiter, retryPolicy, new CreationGracePeriod());
    }

    public TableClient withTableName(String name) {
        return withTable(new TableRef(ref.dataSource(), ref.instance(), name));
    }

    public TableClient withOwnQueue() {
        return new TableClient(ref, client, throttle.withOwnQueue(), tableChangeLimiter, retryPolicy, gracePeriod);
    }

    public String getTableName() {
        return ref.table();
    }

    public ApiRequest createRequest(String operation, Message.Builder body) {
        return new ApiRequest(operation, ref.table(), body.build());
    }

    /** The current time by the instance's clock. Requires an earlier response. */
    public long getServiceTimeMillis() {
        return client.getServiceTime().now().toEpochMilli();
    }

    public <T> T send(String operation, Message.Builder body, Parser<T> parser, CancellationToken cancellation) {
        return send(createRequest(operation, body), Decoder.of(parser), cancellation);
    }

    /** Sends {@code request} with retries, bypassing the limits on data requests. */
    public <T> T send(ApiRequest request, Decoder<T> decoder, CancellationToken cancellation) {
        Supplier<T> attempt = () -> client.send(request, decoder, cancellation);
        return retryPolicy.call(cancellation, gracePeriod::isTableNotReady, attempt);
    }

    /** Accepts a response that lacks required fields, as one with an unknown enum value does. A retry would not help. */
    public <T> T sendWithPartialParsing(ApiRequest request, Parser<T> parser, CancellationToken cancellation) {
        Decoder<T> decoder = (body, length, time) -> parser.parsePartialFrom(body, 0, length);
        return retryPolicy.call(cancellation, () -> client.send(request, decoder, cancellation));
    }

    /** Runs a throttled data request with retries. */
    public <T> T read(CancellationToken cancellation, Supplier<T> action) {
        return retryPolicy.call(
                cancellation, gracePeriod::isTableNotReady, () -> sendThrottled(cancellation, action, result -> false));
    }

    <T> T sendThrottled(CancellationToken cancellation, Supplier<T> action, Predicate<T> hasThrottledRows) {
        return throttle.send(cancellation, onThrottled -> {
            try {
                T result = action.get();
                if (hasThrottledRows.test(result)) {
                    onThrottled.run();
                }
                return result;
            } catch (ServiceException e) {
                if (e.getKind() == ErrorKind.THROTTLED) {
                    onThrottled.run();
                }
                throw e;
            }
        });
    }
}
