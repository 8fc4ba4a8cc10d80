package io.tablestoresync.emulator.client;

import com.alicloud.openservices.tablestore.TableStoreException;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Set;
import java.util.function.Supplier;

/** Retries a call until a new table is ready. */
final class WarmUpRetry {
    private static final Set<String> NOT_READY_CODES =
            Set.of("OTSTableNotReady", "OTSObjectNotExist", "OTSPartitionUnavailable");
    private static final int MAX_ATTEMPTS = 1_200;
    private static final Duration RETRY_DELAY = Duration.ofMillis(100);

    private WarmUpRetry() {}

    static <T> T callWhenReady(Supplier<T> call) {
        for (int attempt = 1; ; attempt++) {
            try {
                return call.get();
            } catch (TableStoreException e) {
                if (attempt == MAX_ATTEMPTS || !NOT_READY_CODES.contains(e.getErrorCode())) {
                    throw e;
                }
                Uninterruptibles.sleepUninterruptibly(RETRY_DELAY);
            }
        }
    }
}
