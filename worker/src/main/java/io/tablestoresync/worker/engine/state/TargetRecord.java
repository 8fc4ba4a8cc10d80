package io.tablestoresync.worker.engine.state;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tablestoresync.worker.engine.connector.RetentionOptions;
import org.jspecify.annotations.Nullable;

/**
 * What is known about a target table, whichever job writes it. Each of its sources has a {@link SourceLink} beside it.
 *
 * @param identity of the table; the record is void for a later table of the same name
 * @param creation null unless a run created the table for one source
 * @param cutover the latest one; null unless the table is the primary
 */
public record TargetRecord(
        @JsonProperty("identity") String identity,
        @JsonProperty("creation") @Nullable Creation creation,
        @JsonProperty("cutover") @Nullable Cutover cutover) {
    /**
     * The source for which the table was created.
     *
     * @param rowSet fingerprint of the rules that select the rows; null once another source or rule has written too
     * @param retention as it was created or last raised; the user has altered a table whose options differ
     */
    public record Creation(
            @JsonProperty("source") String source,
            @JsonProperty("rowSet") @Nullable String rowSet,
            @JsonProperty("retention") RetentionOptions retention) {}

    public TargetRecord withCreation(@Nullable Creation next) {
        return new TargetRecord(identity, next, cutover);
    }

    public TargetRecord withCutover(@Nullable Cutover next) {
        return new TargetRecord(identity, creation, next);
    }
}
