package io.tablestoresync.api.resolve;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a table that a run covers: points whose timestamp, or cells whose version, is in [fromMicros, toMicros).
 *
 * @param keyFrom the unparsed primary key prefix of the first row; empty, like {@code keyTo}, if unbounded
 */
public record Selection(
        @JsonProperty("measurement") @Nullable String measurement,
        @JsonProperty("fromMicros") long fromMicros,
        @JsonProperty("toMicros") long toMicros,
        @JsonProperty("keyFrom") List<String> keyFrom,
        @JsonProperty("keyTo") List<String> keyTo) {
    public static final Selection ALL = new Selection(null, 0, Long.MAX_VALUE, List.of(), List.of());

    public boolean hasTimeRange() {
        return fromMicros > 0 || toMicros < Long.MAX_VALUE;
    }

    public boolean hasKeyRange() {
        return !keyFrom.isEmpty() || !keyTo.isEmpty();
    }

    /** The same measurement, with no time range or key range. */
    public Selection withoutRanges() {
        return new Selection(measurement, ALL.fromMicros, ALL.toMicros, ALL.keyFrom, ALL.keyTo);
    }

    /** Keys cannot be compared without their types, so key ranges count as disjoint only if they are adjacent. */
    public boolean overlaps(Selection other) {
        boolean sameMeasurement =
                measurement == null || other.measurement == null || measurement.equals(other.measurement);
        return sameMeasurement
                && fromMicros < other.toMicros
                && other.fromMicros < toMicros
                && !endsAtStartOf(other)
                && !other.endsAtStartOf(this);
    }

    private boolean endsAtStartOf(Selection other) {
        return !keyTo.isEmpty() && keyTo.equals(other.keyFrom);
    }
}
