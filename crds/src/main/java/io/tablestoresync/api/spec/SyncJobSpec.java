package io.tablestoresync.api.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The unresolved spec of a SyncJob. {@code Resolver} validates it and applies the defaults. */
@ValidationRule(
        value =
                "!has(self.repair) || !self.repair || (has(self.mode) && self.mode == 'Verify') || (has(self.verify) && self.verify)",
        message = "repair needs mode: Verify or verify: true")
@ValidationRule(
        value = "!has(self.stopAt) || (has(self.mode) && self.mode == 'Continuous')",
        message = "stopAt needs mode: Continuous")
public record SyncJobSpec(
        @JsonPropertyDescription("Full takes a snapshot of the table. Incremental replicates the changes in a window."
                + " Continuous takes a snapshot, then replicates every change. Verify only compares. Default:"
                + " Full, but Incremental in a schedule.")
        @Nullable
        Mode mode,

        @Required @JsonPropertyDescription("Tables and rows to read.")
        Source source,

        @Required @JsonPropertyDescription("Table to write, and write options.")
        Target target,

        @Size(max = SyncJobSpec.MAX_FIELDS)
        @JsonPropertyDescription("Fields to rename, convert, add or move. Default: all fields are copied unchanged.")
        @Nullable
        List<FieldMapping> fields,

        @JsonPropertyDescription("Whether to keep or drop source fields that are not listed in fields. Default: Keep.")
        @Nullable
        UnlistedFields unlistedFields,

        @Size(max = 5)
        @JsonPropertyDescription("Type conversions for every field of a type, unless its item in fields sets a type.")
        @Nullable
        List<TypeMapping> typeMappings,

        @JsonPropertyDescription(
                "Incremental: replicate the changes whose write time is in this range, regardless of point timestamps.")
        @Nullable
        TimeRange window,

        @JsonPropertyDescription(
                "Continuous jobs and Incremental schedules: begin with a snapshot. If false, replication"
                        + " starts at window.from, startAt or the current time. Default: true.")
        @Nullable
        Boolean initialCopy,

        @SchemaFrom(type = IntOrString.class)
        @JsonPropertyDescription(
                "Continuous: replicate the changes written before this time, then finish. May be set on a running job.")
        @Nullable
        String stopAt,

        @Pattern(NamePatterns.DURATION)
        @JsonPropertyDescription(
                "Maximum delay after an end time until its changes appear in the stream, up to 7d. Default: 5m.")
        @Nullable
        String settleTime,

        @Size(max = SyncJobSpec.MAX_PARAMETERS)
        @JsonPropertyDescription(
                "Values for ${name} in other fields. They may contain DataWorks time expressions, such as"
                        + " $[yyyymmddhh24miss-1/24]. At most 16 parameters, 32 characters per name, 128 per value, and"
                        + " 768 bytes in total once resolved.")
        @Nullable
        Map<String, String> parameters,

        @SchemaFrom(type = IntOrString.class)
        @JsonPropertyDescription("Reference time of time expressions. Default: the first start of the run.")
        @Nullable
        String scheduledTime,

        @Size(max = 64)
        @JsonPropertyDescription("Time zone of time expressions and of times without an offset, such as Asia/Shanghai.")
        @Nullable
        String timeZone,

        @JsonPropertyDescription("Compare target and source after the copy. Default: false.") @Nullable
        Boolean verify,

        @JsonPropertyDescription(
                "Rewrite the missing and different rows that verification finds, then verify again. Default: false.")
        @Nullable
        Boolean repair,

        @JsonPropertyDescription("Validate and plan without writing. The final phase is Planned. Default: false.")
        @Nullable
        Boolean dryRun,

        @JsonPropertyDescription("Limit on rejected rows. Default: no row may be rejected.") @Nullable
        ErrorLimit errorLimit,

        @Min(1) @Max(64) @JsonPropertyDescription("Number of worker pods. Default: 1.") @Nullable
        Integer workers,

        @JsonPropertyDescription("Rate limits for the whole job. Default: as fast as the service allows.") @Nullable
        Limits limits,

        @JsonPropertyDescription("Retry policy for persistent service errors.") @Nullable
        Retry retry,

        @Pattern(NamePatterns.DURATION)
        @JsonPropertyDescription("Fail the run after this duration, such as 2h. Time spent suspended does not count.")
        @Nullable
        String timeout,

        @Size(max = SyncJobSpec.MAX_DEPENDENCIES)
        @JsonPropertyDescription(
                "SyncJobs in this namespace that must first have succeeded, been skipped or caught up.")
        @Nullable
        List<String> dependsOn,

        @JsonPropertyDescription("Stop the pods and keep the checkpoints. Default: false.") @Nullable
        Boolean suspend,

        @JsonPropertyDescription("Treat the job as complete without running it. Default: false.") @Nullable
        Boolean skip,

        @SchemaFrom(type = IntOrString.class)
        @JsonPropertyDescription("A new value resumes a failed run, or repeats a finished one.")
        @Nullable
        String rerun,

        @JsonPropertyDescription("Location of the state table, which stores checkpoints.") @Nullable
        StateLocation state,

        @JsonPropertyDescription("Settings of the worker pods.") @Nullable
        PodSettings pod) {

    public static final int MAX_PARAMETERS = 16;
    public static final int MAX_FIELDS = 1100;
    public static final int MAX_DEPENDENCIES = 64;

    public String resolveStateDataSource() {
        return state != null && state.dataSource() != null ? state.dataSource() : target.dataSource();
    }

    public Set<String> listDataSourceNames() {
        return new LinkedHashSet<>(List.of(source.dataSource(), target.dataSource(), resolveStateDataSource()));
    }
}
