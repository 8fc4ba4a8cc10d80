package io.tablestoresync.bench.sdkloop;

import com.alicloud.openservices.tablestore.AsyncTimeseriesClient;
import com.alicloud.openservices.tablestore.ClientConfiguration;
import com.alicloud.openservices.tablestore.model.DefaultRetryStrategy;
import com.alicloud.openservices.tablestore.model.NoRetryStrategy;
import com.alicloud.openservices.tablestore.model.RetryStrategy;
import com.alicloud.openservices.tablestore.model.timeseries.ScanTimeseriesDataRequest;
import com.alicloud.openservices.tablestore.model.timeseries.ScanTimeseriesDataResponse;
import com.alicloud.openservices.tablestore.model.timeseries.SplitTimeseriesScanTaskRequest;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesScanSplitInfo;
import io.tablestoresync.bench.emulator.AccessKey;
import io.tablestoresync.bench.emulator.Dataset;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The baseline: a tuned copy loop on the official SDK, with no checkpoints or verification. */
public record SdkLoop(AsyncTimeseriesClient source, RowWriter writer, String table) {
    public static final int SPLIT_COUNT = 2;

    /** The service also caps a page's bytes, so tables with large values get shorter pages. */
    private static final int PAGE_ROWS = 5_000;

    /** {@code arguments} are the endpoint and the table name, which is the same in both instances. */
    public static void main(String[] arguments) throws InterruptedException, ExecutionException {
        String endpoint = arguments[0];
        String table = arguments[1];
        var source = createClient(endpoint, Dataset.SOURCE_INSTANCE, new DefaultRetryStrategy());
        // The SDK's own retry of puts can report success for a row that it never wrote.
        var target = createClient(endpoint, Dataset.TARGET_INSTANCE, new NoRetryStrategy());
        try {
            new SdkLoop(source, new RowWriter(target, table), table).copy();
        } finally {
            source.shutdown();
            target.shutdown();
        }
    }

    private static AsyncTimeseriesClient createClient(String endpoint, String instance, RetryStrategy retries) {
        var configuration = new ClientConfiguration();
        configuration.setRetryStrategy(retries);
        return new AsyncTimeseriesClient(
                endpoint, AccessKey.DEFAULT.id(), AccessKey.DEFAULT.secret(), instance, configuration);
    }

    private void copy() throws InterruptedException, ExecutionException {
        List<Callable<Void>> splits = source
                .splitTimeseriesScanTask(new SplitTimeseriesScanTaskRequest(table, SPLIT_COUNT), null)
                .get()
                .getSplitInfos()
                .stream()
                .<Callable<Void>>map(split -> () -> {
                    copy(split);
                    return null;
                })
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(splits.size());
        try {
            for (Future<Void> split : threads.invokeAll(splits)) {
                split.get();
            }
        } finally {
            threads.shutdownNow();
        }
        writer.finish();
    }

    private void copy(TimeseriesScanSplitInfo split) throws InterruptedException, ExecutionException {
        ScanTimeseriesDataResponse page = scan(split, null).get();
        while (page.getNextToken() != null) {
            Future<ScanTimeseriesDataResponse> readAhead = scan(split, page.getNextToken());
            writer.write(page.getRows());
            page = readAhead.get();
        }
        writer.write(page.getRows());
    }

    private Future<ScanTimeseriesDataResponse> scan(TimeseriesScanSplitInfo split, byte @Nullable [] token) {
        var request = new ScanTimeseriesDataRequest(table);
        request.setSplitInfo(split);
        request.setLimit(PAGE_ROWS);
        if (token != null) {
            request.setNextToken(token);
        }
        return source.scanTimeseriesData(request, null);
    }
}
