package io.tablestoresync.api.spec;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The unresolved spec of a SyncSchedule. */
@ValidationRule(
        value =
                "!has(self.template.timeZone) && !has(self.template.scheduledTime) && !has(self.template.suspend) && !has(self.template.skip) && !has(self.template.dependsOn)",
        message = "a template has no timeZone, scheduledTime, suspend, skip or dependsOn; the schedule sets them")
@ValidationRule(
        value = "!has(self.template.mode) || self.template.mode != 'Continuous'",
        message = "a schedule cannot be Continuous; use a SyncJob")
@ValidationRule(
        value =
                "!has(self.template.mode) || self.template.mode == 'Incremental' || (!has(self.template.window) && !has(self.template.initialCopy))",
        message = "window and initialCopy need mode: Incremental")
@ValidationRule(value = "!has(self.template.window) || has(self.template.window.from)", message = "window needs from")
public record SyncScheduleSpec(
        @Required
        @Size(min = 1, max = 256)
        @JsonPropertyDescription("Cron expression, as for a CronJob, such as '0 * * * *' or @daily.")
        String schedule,

        @Size(max = 64)
        @JsonPropertyDescription(
                "Time zone of the cron expression, of time expressions and of times without an offset, such"
                        + " as Asia/Shanghai. If unset, the cron expression is in UTC.")
        @Nullable
        String timeZone,

        @JsonPropertyDescription(
                "Start no more runs. An active run finishes, and missed slots are backfilled later. Default: false.")
        @Nullable
        Boolean suspend,

        @Size(max = SyncJobSpec.MAX_DEPENDENCIES)
        @JsonPropertyDescription(
                "SyncJobs in this namespace that must first have succeeded, been skipped or caught up.")
        @Nullable
        List<String> dependsOn,

        @SchemaFrom(type = IntOrString.class)
        @JsonPropertyDescription("Run every slot from this time on. A past time starts a backfill.")
        @Nullable
        String startAt,

        @Required
        @JsonPropertyDescription(
                "The SyncJob spec of each run, without timeZone, scheduledTime, suspend, skip, dependsOn and stopAt.")
        SyncJobSpec template) {

    /** The template with the schedule's time zone and the default mode applied. */
    public SyncJobSpec toJobSpec() {
        return new SyncJobSpec(
                requireNonNullElse(template.mode(), Mode.INCREMENTAL),
                template.source(),
                template.target(),
                template.fields(),
                template.unlistedFields(),
                template.typeMappings(),
                template.window(),
                template.initialCopy(),
                template.stopAt(),
                template.settleTime(),
                template.parameters(),
                template.scheduledTime(),
                timeZone,
                template.verify(),
                template.repair(),
                template.dryRun(),
                template.errorLimit(),
                template.workers(),
                template.limits(),
                template.retry(),
                template.timeout(),
                template.dependsOn(),
                template.suspend(),
                template.skip(),
                template.rerun(),
                template.state(),
                template.pod());
    }
}
