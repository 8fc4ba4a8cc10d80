package io.tablestoresync.worker.engine.state;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tablestoresync.worker.engine.connector.SourceTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What has been copied from one source table to a target table.
 *
 * @param sourceIdentity empty if unknown
 * @param epoch of the two links between a pair of tables, the one with the greater epoch gives the direction
 * @param owner the last Continuous job or schedule that wrote, with its copy hash and {@code rerun}
 * @param upstream the tables from which the source is itself copied, directly or not
 * @param offsets the most recently used last
 */
public record SourceLink(
        @JsonProperty("source") String source,
        @JsonProperty("sourceIdentity") String sourceIdentity,
        @JsonProperty("targetIdentity") String targetIdentity,
        @JsonProperty("epoch") long epoch,
        @JsonProperty("owner") @Nullable String owner,
        @JsonProperty("upstream") Set<String> upstream,
        @JsonProperty("cutovers") List<Cutover> cutovers,
        @JsonProperty("offsets") List<Offset> offsets) {
    /** The epoch of a link that only single runs against the direction of the pair have used. */
    public static final long NO_DIRECTION = -1;

    /** A schedule whose selection has time expressions adds one for each slot. */
    private static final int MAX_OFFSETS = 16;

    /**
     * How far the rows of one selection and transformation have been copied.
     *
     * @param resumeTime every earlier write is in the target
     * @param deletesThrough every earlier delete is in the target; null if some may be missing
     * @param scheduled whether a schedule is going to copy the later changes
     */
    public record Offset(
            @JsonProperty("fingerprint") String fingerprint,
            @JsonProperty("streamId") String streamId,
            @JsonProperty("resumeMicros") SourceTime resumeTime,
            @JsonProperty("deletesMicros") @Nullable SourceTime deletesThrough,
            @JsonProperty("scheduled") boolean scheduled) {}

    public static SourceLink create(String source, String sourceIdentity, String targetIdentity) {
        return new SourceLink(
                source, sourceIdentity, targetIdentity, NO_DIRECTION, null, Set.of(), List.of(), List.of());
    }

    public Optional<Offset> findOffset(String fingerprint, String streamId) {
        return offsets.stream()
                .filter(offset -> offset.fingerprint().equals(fingerprint)
                        && offset.streamId().equals(streamId))
                .findAny();
    }

    public SourceLink withOffset(Offset offset) {
        List<Offset> next = new ArrayList<>(offsets);
        next.removeIf(other -> other.fingerprint().equals(offset.fingerprint()));
        next.add(offset);
        List<Offset> latest = List.copyOf(next.subList(Math.max(0, next.size() - MAX_OFFSETS), next.size()));
        return new SourceLink(source, sourceIdentity, targetIdentity, epoch, owner, upstream, cutovers, latest);
    }

    public SourceLink withCutovers(List<Cutover> next, long nextEpoch) {
        return new SourceLink(source, sourceIdentity, targetIdentity, nextEpoch, owner, upstream, next, offsets);
    }
}
