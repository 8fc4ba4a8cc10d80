package io.tablestoresync.worker.engine.state;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** The stages of a run. All units of one are done before the next begins. Their order here has no meaning. */
public enum Stage {
    /** Saves the definition of a target that is to be replaced. */
    @JsonProperty("SAVE")
    SAVE_DEFINITION,
    /** Creates the target, takes the stream offsets and splits the source. */
    @JsonProperty("PREPARE")
    PREPARE,
    @JsonProperty("COPY")
    SNAPSHOT,
    /** Finds the rows that were deleted in a lost part of the stream. */
    @JsonProperty("SWEEP")
    SCAN_ORPHANS,
    @JsonProperty("FOLLOW")
    REPLICATE,
    /** Copies series metadata, which the stream lacks. */
    @JsonProperty("ATTRIBUTES")
    COPY_ATTRIBUTES,
    /** Checks that the tables are unchanged, finalizes the target, and splits both for verification. */
    @JsonProperty("CHECK")
    CHECK,
    @JsonProperty("DIGEST")
    DIGEST,
    @JsonProperty("REPAIR")
    REPAIR,
    /** Finds the keys in the digest buckets that differ. */
    @JsonProperty("COMPARE")
    COMPARE,
    /** Discounts differences in keys that were rejected, or written to the source after the copy. */
    @JsonProperty("EXCUSE")
    FILTER_CHANGED,
    /** Checks that the source's writers have stopped, and records that the target is the primary. */
    @JsonProperty("CUTOVER")
    CUTOVER;

    /** Whether the target may not exist yet. */
    public boolean isSetup() {
        return this == SAVE_DEFINITION || this == PREPARE;
    }

    public boolean isSnapshot() {
        return this == SNAPSHOT || this == SCAN_ORPHANS;
    }

    public boolean precedesReplication() {
        return isSetup() || isSnapshot();
    }

    public boolean precedesCheck() {
        return precedesReplication() || this == REPLICATE || this == COPY_ATTRIBUTES;
    }

    boolean writesRows() {
        return (precedesCheck() && !isSetup()) || this == REPAIR;
    }

    /** Its units other than splits and shards. */
    List<WorkUnit> listFixedUnits() {
        return switch (this) {
            case SAVE_DEFINITION, PREPARE, CHECK, FILTER_CHANGED, CUTOVER -> List.of(WorkUnit.SINGLE);
            case SNAPSHOT, COPY_ATTRIBUTES -> List.of(WorkUnit.METADATA);
            case REPLICATE -> List.of(WorkUnit.SINGLE, WorkUnit.METADATA);
            case SCAN_ORPHANS, DIGEST, REPAIR, COMPARE -> List.of();
        };
    }
}
