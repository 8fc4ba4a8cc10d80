package io.tablestoresync.api.resolve;

import io.tablestoresync.api.spec.ErrorLimit;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The execution options of a run. After a change to any of them, the run resumes from its checkpoint. */
public record RunSettings(
        boolean verify,
        boolean repair,
        ErrorLimit errorLimit,
        int workers,
        @Nullable Long rowsPerSecond,
        @Nullable Long bytesPerSecond,
        @Nullable Integer requestsInFlight,
        int attempts,
        Duration retryInterval,
        @Nullable Duration timeout,
        @Nullable Long stopAtMicros,
        Duration settleTime) {}
