package io.tablestoresync.api.pod;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.spec.SyncJobSpec;
import io.tablestoresync.api.spec.SyncScheduleSpec;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One SyncJob, or the template of a SyncSchedule, with its DataSources by name.
 *
 * @param uid the resource's UID, which distinguishes a stale pod from a recreated resource; null for the CLI
 * @param generation the resource's generation when its Job was created; a higher one resumes a failed run
 * @param schedule null for a SyncJob
 */
public record RunRequest(
        @JsonProperty("namespace") String namespace,
        @JsonProperty("name") String name,
        @JsonProperty("uid") @Nullable String uid,
        @JsonProperty("generation") long generation,
        @JsonProperty("spec") SyncJobSpec spec,
        @JsonProperty("dataSources") Map<String, DataSourceSpec> dataSources,
        @JsonProperty("schedule") @Nullable Schedule schedule) {

    /** The unparsed timing of a SyncSchedule. The time zone is in the spec. */
    public record Schedule(
            @JsonProperty("cron") String cron,
            @JsonProperty("startAt") @Nullable String startAt) {

        public static Schedule of(SyncScheduleSpec spec) {
            return new Schedule(spec.schedule(), spec.startAt());
        }
    }
}
