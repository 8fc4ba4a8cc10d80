package io.tablestoresync.bench.sdkloop;

import com.alicloud.openservices.tablestore.AsyncTimeseriesClient;
import com.alicloud.openservices.tablestore.TableStoreCallback;
import com.alicloud.openservices.tablestore.model.timeseries.PutTimeseriesDataRequest;
import com.alicloud.openservices.tablestore.model.timeseries.PutTimeseriesDataResponse;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Writes rows in asynchronous puts, and retries failed puts and failed rows. */
public final class RowWriter {
    private static final int MAX_PUTS_IN_FLIGHT = 64;
    private static final int MAX_PUT_ROWS = 200;
    private static final int MAX_PUT_BYTES = 1 << 20;
    private static final int MAX_ATTEMPTS = 8;
    private static final long INITIAL_BACKOFF_MILLIS = 20;

    private final Semaphore permits = new Semaphore(MAX_PUTS_IN_FLIGHT);
    private final AsyncTimeseriesClient client;
    private final String table;
    private volatile @Nullable Exception failure;

    RowWriter(AsyncTimeseriesClient client, String table) {
        this.client = client;
        this.table = table;
    }

    void write(List<TimeseriesRow> page) throws InterruptedException, ExecutionException {
        if (page.isEmpty()) {
            return;
        }
        // Estimates from the first row, because sizing every row would add CPU time to the baseline.
        int rowsPerPut = Ints.constrainToRange(MAX_PUT_BYTES / page.get(0).getTimeseriesRowDataSize(), 1, MAX_PUT_ROWS);
        for (List<TimeseriesRow> rows : Lists.partition(page, rowsPerPut)) {
            permits.acquire();
            throwIfFailed();
            var request = new PutTimeseriesDataRequest(table);
            request.addRows(rows);
            new Put().send(request);
        }
    }

    void finish() throws InterruptedException, ExecutionException {
        permits.acquire(MAX_PUTS_IN_FLIGHT);
        throwIfFailed();
    }

    private void throwIfFailed() throws ExecutionException {
        if (failure != null) {
            permits.release();
            throw new ExecutionException("a put failed " + MAX_ATTEMPTS + " times", failure);
        }
    }

    /** Holds a permit until all its rows are written or its attempts are exhausted. */
    private final class Put implements TableStoreCallback<PutTimeseriesDataRequest, PutTimeseriesDataResponse> {
        private int attempts;

        @SuppressWarnings("FutureReturnValueIgnored") // The outcome arrives through the callbacks.
        void send(PutTimeseriesDataRequest request) {
            attempts++;
            client.putTimeseriesData(request, this);
        }

        @Override
        public void onCompleted(PutTimeseriesDataRequest request, PutTimeseriesDataResponse response) {
            if (response.isAllSuccess()) {
                permits.release();
            } else {
                var failed = response.getFailedRows();
                onFailed(
                        request.createRequestForRetry(failed),
                        new IOException(failed.get(0).getError().toString()));
            }
        }

        @Override
        public void onFailed(PutTimeseriesDataRequest request, Exception cause) {
            if (attempts == MAX_ATTEMPTS) {
                failure = cause;
                permits.release();
            } else {
                CompletableFuture.delayedExecutor(INITIAL_BACKOFF_MILLIS << (attempts - 1), TimeUnit.MILLISECONDS)
                        .execute(() -> send(request));
            }
        }
    }
}
