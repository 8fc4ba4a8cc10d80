package io.tablestoresync.emulator.service;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Pattern;

/** An instance's rate limit on table-level operations. Row operations and rejected calls do not count. */
public final class TableOperationLimiter {
    private static final Pattern LIMITED_OPERATIONS =
            Pattern.compile("(Create|Describe|List|Update|Delete)(Timeseries)?Table|(Create|Drop)Index");

    private final Deque<Instant> recentCallTimes = new ArrayDeque<>();

    public synchronized void acquirePermit(String operation, int maxPerSecond, Instant now) {
        if (maxPerSecond == 0 || !LIMITED_OPERATIONS.matcher(operation).matches()) {
            return;
        }
        recentCallTimes.removeIf(callTime -> !callTime.plusSeconds(1).isAfter(now));
        if (recentCallTimes.size() >= maxPerSecond) {
            throw new ServiceException(403, "OTSQuotaExhausted", "Too frequent table operations.");
        }
        recentCallTimes.add(now);
    }
}
