package io.tablestoresync.emulator.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class WriteRateLimiterTest {
    private long nanos;
    private final WriteRateLimiter limiter = new WriteRateLimiter(new Ticker() {
        @Override
        public long read() {
            return nanos;
        }
    });

    @Test
    void limitsEachAccessKeySeparately() {
        assertThat(limiter.reserveRows("a", 200, 1_000)).hasMillis(200);
        assertThat(limiter.reserveRows("a", 100, 1_000)).hasMillis(300);
        assertThat(limiter.reserveRows("b", 100, 1_000)).hasMillis(100);
        assertThat(limiter.reserveRows("a", 0, 1_000)).isZero();
    }

    @Test
    void allowsNoBurstAfterIdleTime() {
        assertThat(limiter.reserveRows("a", 200, 1_000)).hasMillis(200);
        nanos = Duration.ofMinutes(1).toNanos();
        assertThat(limiter.reserveRows("a", 200, 1_000)).hasMillis(200);
    }
}
