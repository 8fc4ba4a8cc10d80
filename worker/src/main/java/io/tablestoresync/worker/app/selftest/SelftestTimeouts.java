package io.tablestoresync.worker.app.selftest;

import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import java.time.Duration;

/**
 * The selftest's timeouts.
 *
 * @param waitTimeout for a table to become ready, a series to be listed or a change to appear in the stream
 * @param settleTime of the incremental copies, whose windows are also padded by this duration
 */
public record SelftestTimeouts(TimingConfig timing, Duration waitTimeout, Duration settleTime) {
    public static final SelftestTimeouts DEFAULT = new SelftestTimeouts(
            TimingConfig.DEFAULT, TimingConfig.DEFAULT.creationGracePeriod(), Duration.ofSeconds(15));
}
