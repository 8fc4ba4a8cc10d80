package io.tablestoresync.api.resolve;

import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.spec.ErrorLimit;
import io.tablestoresync.api.spec.Limits;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.spec.Retry;
import io.tablestoresync.api.spec.SyncJobSpec;
import java.time.Duration;
import java.util.stream.Stream;

/** Resolves the spec fields that make up {@link RunSettings}. */
final class SettingsResolver {
    /** The maximum stream retention. */
    private static final Duration MAX_DELAY = Duration.ofDays(7);

    private SettingsResolver() {}

    static RunSettings resolve(SyncJobSpec spec, Mode mode, ParameterScope scope) {
        boolean verify = mode == Mode.VERIFY || Boolean.TRUE.equals(spec.verify());
        boolean repair = Boolean.TRUE.equals(spec.repair());
        SpecAssert.require("spec.repair", verify || !repair, "needs mode: Verify or verify: true");
        SpecAssert.requireInRange("spec.workers", spec.workers(), 1, 64);
        PodResourceRules.check(spec.pod());

        Limits limits = requireNonNullElse(spec.limits(), new Limits(null, null, null));
        SpecAssert.requireInRange("spec.limits.rowsPerSecond", limits.rowsPerSecond(), 1, Long.MAX_VALUE);
        SpecAssert.requireInRange("spec.limits.requestsInFlight", limits.requestsInFlight(), 1, Long.MAX_VALUE);
        Long bytesPerSecond = limits.bytesPerSecond() == null
                ? null
                : ByteSizes.parse("spec.limits.bytesPerSecond", limits.bytesPerSecond());

        Retry retry = requireNonNullElse(spec.retry(), new Retry(null, null));
        SpecAssert.requireInRange("spec.retry.attempts", retry.attempts(), 1, 100);
        Duration timeout = spec.timeout() == null ? null : Durations.parse("spec.timeout", spec.timeout());
        boolean isPositive = timeout == null || !timeout.isZero();
        SpecAssert.require("spec.timeout", isPositive, "must be greater than zero; omit it for no timeout");

        return new RunSettings(
                verify,
                repair,
                resolveErrorLimit(spec),
                requireNonNullElse(spec.workers(), 1),
                limits.rowsPerSecond(),
                bytesPerSecond,
                limits.requestsInFlight(),
                requireNonNullElse(retry.attempts(), 3),
                parseDelay("spec.retry.interval", requireNonNullElse(retry.interval(), "30s")),
                timeout,
                spec.stopAt() == null ? null : scope.parseEndMicros("spec.stopAt", spec.stopAt()),
                parseDelay("spec.settleTime", requireNonNullElse(spec.settleTime(), "5m")));
    }

    private static Duration parseDelay(String field, String text) {
        Duration delay = Durations.parse(field, text);
        SpecAssert.require(field, delay.compareTo(MAX_DELAY) <= 0, "must be at most " + Durations.format(MAX_DELAY));
        return delay;
    }

    private static ErrorLimit resolveErrorLimit(SyncJobSpec spec) {
        ErrorLimit limit = requireNonNullElse(spec.errorLimit(), ErrorLimit.NONE);
        SpecAssert.requireInRange("spec.errorLimit.rows", limit.rows(), 0, Long.MAX_VALUE);
        SpecAssert.requireInRange("spec.errorLimit.percent", limit.percent(), 0, 100);
        long setCount = Stream.of(limit.rows() != null, limit.percent() != null, Boolean.TRUE.equals(limit.unlimited()))
                .filter(set -> set)
                .count();
        SpecAssert.require("spec.errorLimit", setCount <= 1, "set one of rows, percent and unlimited");
        return limit;
    }
}
