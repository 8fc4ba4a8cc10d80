package io.tablestoresync.worker.engine.state;

import io.tablestoresync.worker.engine.connector.SourceTime;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Formats times for a status: RFC 3339, truncated to seconds. */
public final class TimeFormat {
    private TimeFormat() {}

    public static String format(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    public static @Nullable String formatNullable(@Nullable SourceTime time) {
        return time == null ? null : time.toString();
    }
}
