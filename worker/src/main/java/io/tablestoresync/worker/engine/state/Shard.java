package io.tablestoresync.worker.engine.state;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A shard of the source's stream. Its index in the plan is that of its unit.
 *
 * @param start null for a shard that was discovered later, which is read from its oldest change
 */
public record Shard(
        @JsonProperty("id") String id,
        @JsonProperty("parents") List<String> parents,
        @JsonProperty("start") @Nullable ShardState start) {
    public boolean isFinished() {
        return start != null && start.isFinished();
    }

    Shard withStart(@Nullable ShardState next) {
        return new Shard(id, parents, next);
    }
}
