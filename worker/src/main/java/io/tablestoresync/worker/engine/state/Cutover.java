package io.tablestoresync.worker.engine.state;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tablestoresync.api.resolve.Selection;
import java.time.Instant;

/**
 * A Continuous run that reached its {@code stopAt} and succeeded, which made its target the primary.
 *
 * @param job the scope of the SyncJob, without a table
 * @param attempt the job run of a job with {@code source.tables}, or else the id of the run
 */
public record Cutover(
        @JsonProperty("source") String source,
        @JsonProperty("selection") Selection selection,
        @JsonProperty("job") String job,
        @JsonProperty("attempt") long attempt,
        @JsonProperty("timeMillis") Instant time) {}
