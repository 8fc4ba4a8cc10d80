package io.tablestoresync.worker.tablestore.table;

import com.aliyun.ots.thirdparty.com.google.protobuf.Message;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.JobLimits;
import io.tablestoresync.worker.engine.connector.Page;
import io.tablestoresync.worker.engine.connector.PageMemory;
import io.tablestoresync.worker.engine.connector.ResponseTooLargeException;
import io.tablestoresync.worker.engine.connector.RowBatch;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceTime;
import io.tablestoresync.worker.tablestore.client.ApiRequest;
import io.tablestoresync.worker.tablestore.client.HttpConnection;
import io.tablestoresync.worker.tablestore.client.InstanceClient;
import io.tablestoresync.worker.tablestore.client.TableClient;
import java.io.IOException;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Reads pages of about the same size in bytes, by adapting the row limit to the row size. */
public final class PageReader<R extends RowBatch> {
    private static final int PAGE_BYTES = PageMemory.TARGET_PAGE_BYTES;
    public static final int MAX_ROWS = 5000;

    /** Populates {@code page} from the verified response to {@code request}. The result takes ownership of the page. */
    public interface Decoder<R extends RowBatch, T> {
        T decode(ApiRequest request, byte[] response, int length, ServiceTime time, Page<R> page) throws IOException;
    }

    private final TableClient table;
    private final PageMemory memory;
    private final JobLimits limits;
    private final Class<R> type;
    private final Supplier<R> batchFactory;
    private volatile double bytesPerRow = 400;

    public PageReader(TableClient table, PageMemory memory, JobLimits limits, Class<R> type, Supplier<R> batchFactory) {
        this.table = table;
        this.memory = memory;
        this.limits = limits;
        this.type = type;
        this.batchFactory = batchFactory;
    }

    public TableClient getTable() {
        return table;
    }

    /** Reserves an empty page for {@code byteCount} bytes of rows that do not come from a single response. */
    public Page<R> reserveEmptyPage(int byteCount, CancellationToken cancellation) {
        return memory.reserve(type, batchFactory, byteCount, cancellation);
    }

    public <T> T read(
            String operation,
            IntFunction<Message.Builder> withLimit,
            Decoder<R, T> decoder,
            CancellationToken cancellation) {
        int limit = (int) Math.max(
                1, Math.min(MAX_ROWS, Math.min(PAGE_BYTES / bytesPerRow, limits.computeMaxPageRows(bytesPerRow))));
        int minBytes = 0;
        while (true) {
            try {
                return readOnce(
                        table.createRequest(operation, withLimit.apply(limit)), decoder, minBytes, cancellation);
            } catch (ResponseTooLargeException e) {
                if (limit == 1 && e.getByteCount() > HttpConnection.MAX_RESPONSE_BYTES) {
                    throw new RunFailure(
                            Reason.RequestRefused,
                            "A row of %s takes %d bytes in one response, which exceeds a worker's maximum response size."
                                    .formatted(table.ref(), e.getByteCount()));
                }
                minBytes = limit == 1 ? (int) e.getByteCount() : 0;
                limit = (int) Math.max(1, Math.min(limit, (long) limit * PAGE_BYTES / e.getByteCount()));
            }
        }
    }

    private <T> T readOnce(ApiRequest request, Decoder<R, T> decoder, int minBytes, CancellationToken cancellation) {
        Page<R> page = reserveEmptyPage(minBytes, cancellation);
        InstanceClient.Decoder<T> fillPage = (body, length, time) -> decoder.decode(request, body, length, time, page);
        try {
            T result = table.read(
                    cancellation, () -> table.client().send(request, page::allocateBuffer, fillPage, cancellation));
            if (page.rows().size() > 0) {
                bytesPerRow = (double) page.byteCount() / page.rows().size();
            }
            return result;
        } catch (RuntimeException e) {
            page.close();
            throw e;
        }
    }
}
