package io.tablestoresync.worker.engine.connector;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.tablestoresync.worker.engine.concurrent.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A write time in the source's change stream, by the source's clock. Times by the clock of the state store or the
 * target are {@link Instant}s, and those of the local monotonic clock are {@link Deadline}s.
 */
public record SourceTime(@JsonValue long micros) implements Comparable<SourceTime> {
    public static final SourceTime EPOCH = new SourceTime(0);

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public SourceTime {}

    /** {@code time} must be by the source's clock. */
    public static SourceTime from(Instant time) {
        return EPOCH.plus(Duration.between(Instant.EPOCH, time));
    }

    public static @Nullable SourceTime ofNullable(@Nullable Long micros) {
        return micros == null ? null : new SourceTime(micros);
    }

    public SourceTime plus(Duration duration) {
        return new SourceTime(micros + TimeUnit.MICROSECONDS.convert(duration));
    }

    public SourceTime minus(Duration duration) {
        return plus(duration.negated());
    }

    public Duration since(SourceTime earlier) {
        return Duration.of(micros - earlier.micros, ChronoUnit.MICROS);
    }

    public boolean isBefore(SourceTime other) {
        return micros < other.micros;
    }

    public boolean isAfter(SourceTime other) {
        return micros > other.micros;
    }

    /** A null {@code other} is no bound. */
    public SourceTime min(@Nullable SourceTime other) {
        return other != null && other.isBefore(this) ? other : this;
    }

    public SourceTime max(@Nullable SourceTime other) {
        return other != null && other.isAfter(this) ? other : this;
    }

    /** For display, and for comparisons that tolerate clock skew. */
    public Instant toInstant() {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    @Override
    public int compareTo(SourceTime other) {
        return Long.compare(micros, other.micros);
    }

    /** RFC 3339, truncated to seconds, as in a status. */
    @Override
    public String toString() {
        return toInstant().truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
