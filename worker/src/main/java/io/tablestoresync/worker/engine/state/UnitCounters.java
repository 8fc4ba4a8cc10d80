package io.tablestoresync.worker.engine.state;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.engine.connector.SourceTime;
import org.jspecify.annotations.Nullable;

/**
 * The counts of a unit, or of several. They are saved with the offset, so replayed rows are never counted twice.
 *
 * @param missing rows that the other table lacks
 * @param keyHashSum of the rejected rows, or in a comparison of the missing and different ones
 * @param firstReject the error code and id of a rejected row
 * @param streamRejects null unless some of the rejected rows are changes from the stream
 */
public record UnitCounters(
        @JsonProperty("rows") RowCounts rows,
        @JsonProperty("series") long series,
        @JsonProperty("absent") long missing,
        @JsonProperty("different") long different,
        @JsonProperty("faultyKeys") long keyHashSum,
        @JsonProperty("firstReject") @Nullable String firstReject,
        @JsonProperty("streamRejects") @Nullable StreamRejects streamRejects) {
    public static final UnitCounters NONE = of(RowCounts.NONE);

    /** No rejected change was written before {@code firstTime}. */
    public record StreamRejects(
            @JsonProperty("rowCount") long rowCount,
            @JsonProperty("firstMicros") SourceTime firstTime) {
        StreamRejects plus(@Nullable StreamRejects other) {
            return other == null ? this : new StreamRejects(rowCount + other.rowCount, firstTime.min(other.firstTime));
        }
    }

    public static UnitCounters of(RowCounts rows) {
        return new UnitCounters(rows, 0, 0, 0, 0, null, null);
    }

    public static UnitCounters ofDifferences(long missing, long different, long keyHashSum) {
        return new UnitCounters(RowCounts.NONE, 0, missing, different, keyHashSum, null, null);
    }

    /** For rows that were read and not written. */
    public static UnitCounters ofKept(long rowCount) {
        return of(new RowCounts(rowCount, 0, 0, 0, 0, rowCount));
    }

    public static RowCounts countRejected(long rowCount) {
        return new RowCounts(rowCount, 0, 0, rowCount, 0, 0);
    }

    public UnitCounters plus(UnitCounters other) {
        return new UnitCounters(
                rows.plus(other.rows),
                series + other.series,
                missing + other.missing,
                different + other.different,
                keyHashSum + other.keyHashSum,
                firstReject != null ? firstReject : other.firstReject,
                streamRejects != null ? streamRejects.plus(other.streamRejects) : other.streamRejects);
    }

    /** For a page of changes, of which none was written before {@code firstTime}. */
    public UnitCounters withStreamRejects(SourceTime firstTime) {
        var rejects = new StreamRejects(rows.rejected(), firstTime);
        return new UnitCounters(rows, series, missing, different, keyHashSum, firstReject, rejects);
    }

    /** Without {@code rowCount} rejected changes, which are going to be read again. */
    public UnitCounters withoutStreamRejects(long rowCount) {
        RowCounts rest = rows.plus(countRejected(-rowCount));
        return new UnitCounters(
                rest, series, missing, different, keyHashSum, rest.rejected() == 0 ? null : firstReject, null);
    }

    long countProcessed() {
        return rows.read() + series;
    }
}
