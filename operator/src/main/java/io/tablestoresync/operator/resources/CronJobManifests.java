package io.tablestoresync.operator.resources;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.CronJobBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.CronJobSpecBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.JobTemplateSpec;
import io.tablestoresync.api.spec.SyncScheduleSpec;
import io.tablestoresync.operator.policy.Settings;
import java.time.ZoneId;

/** A CronJob and the ConfigMap that contains the request of its Jobs. */
public record CronJobManifests(ConfigMap request, CronJob cronJob) {
    /** The number of runs in status, and of successful and of failed Jobs that the CronJob retains. */
    public static final int HISTORY_LIMIT = 10;

    /** Sets no startingDeadlineSeconds: a late run is still correct, because it resumes from stored offsets. */
    public static CronJobManifests of(
            JobDefinition definition, String copyHash, SyncScheduleSpec schedule, ZoneId zone, Settings settings) {
        ObjectMeta metadata = JobManifests.buildMetadata(definition);
        var spec = new CronJobSpecBuilder()
                .withSchedule(schedule.schedule())
                .withTimeZone(zone.getId())
                .withSuspend(Boolean.TRUE.equals(schedule.suspend()))
                .withConcurrencyPolicy("Forbid")
                .withSuccessfulJobsHistoryLimit(HISTORY_LIMIT)
                .withFailedJobsHistoryLimit(HISTORY_LIMIT)
                .withNewJobTemplate()
                .withNewMetadata()
                .withLabels(metadata.getLabels())
                .withAnnotations(metadata.getAnnotations())
                .addToAnnotations(ChildMetadata.COPY_ANNOTATION, copyHash)
                .endMetadata()
                .withSpec(JobManifests.buildJobSpec(definition, settings))
                .endJobTemplate()
                .build();
        CronJob cronJob = new CronJobBuilder()
                .withNewMetadataLike(metadata)
                .withName(ChildMetadata.getCronJobName(definition.owner()))
                .addToAnnotations(ChildMetadata.INPUTS_ANNOTATION, Json.computeHash(spec))
                .endMetadata()
                .withSpec(spec)
                .build();
        return new CronJobManifests(JobManifests.buildRequestConfigMap(definition), cronJob);
    }

    /** Equivalent to {@code kubectl create job --from}. The CronJob owns the Job, so its history limits apply. */
    public static Job createManualJob(CronJob cronJob, String name) {
        JobTemplateSpec template = cronJob.getSpec().getJobTemplate();
        return new JobBuilder()
                .withNewMetadataLike(template.getMetadata())
                .withNamespace(cronJob.getMetadata().getNamespace())
                .withName(name)
                .addToAnnotations("cronjob.kubernetes.io/instantiate", "manual")
                .withOwnerReferences(ChildMetadata.buildOwnerReference(cronJob))
                .endMetadata()
                .withSpec(template.getSpec())
                .build();
    }
}
