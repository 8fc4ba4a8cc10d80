package io.tablestoresync.operator.resources;

import com.google.common.base.Ascii;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.tablestoresync.api.resource.Api;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The names, labels and annotations that link a Job and its pods to their owner. */
public final class ChildMetadata {
    /** The owner's full name, which may exceed the maximum length of a label. */
    public static final String OWNER_ANNOTATION = Api.GROUP + "/owner";

    /**
     * Hash of a Job's inputs. It excludes the operator's settings, so that an upgrade replaces no Job. A CronJob's hash
     * includes them, so that later runs use the new image.
     */
    public static final String INPUTS_ANNOTATION = Api.GROUP + "/inputs";

    /** On a schedule's Job: the copy hash. */
    static final String COPY_ANNOTATION = Api.GROUP + "/copy";

    /** On a SyncSchedule: each new value starts one Job. */
    private static final String RUN_NOW_ANNOTATION = Api.GROUP + "/run-now";

    private static final int MAX_LABEL_LENGTH = 63;
    private static final int PREFIX_LENGTH = 40;
    private static final int SUFFIX_LENGTH = 10;

    /** A pod's host name appends the scheduled time (8 digits) and the pod index, each after a hyphen. */
    private static final int MAX_CRON_JOB_NAME_LENGTH = MAX_LABEL_LENGTH - 12;

    private ChildMetadata() {}

    /** Returns a DNS label short enough for a pod's index and random suffix to be appended. */
    static String getChildName(HasMetadata owner, String hash) {
        return shortenName(owner.getMetadata().getName(), hash);
    }

    /** Returns the owner's name if it is a valid CronJob name, because users type it to start a run. */
    public static String getCronJobName(HasMetadata owner) {
        String name = owner.getMetadata().getName();
        return name.length() <= MAX_CRON_JOB_NAME_LENGTH && !name.contains(".")
                ? name
                : shortenName(name, Json.computeHash(name));
    }

    public static @Nullable String getOwnerName(HasMetadata child) {
        return child.getMetadata().getAnnotations().get(OWNER_ANNOTATION);
    }

    public static @Nullable String getInputsHash(HasMetadata child) {
        return child.getMetadata().getAnnotations().get(INPUTS_ANNOTATION);
    }

    public static @Nullable String getCopyHash(HasMetadata job) {
        return job.getMetadata().getAnnotations().get(COPY_ANNOTATION);
    }

    public static @Nullable String getRunNowValue(HasMetadata schedule) {
        return schedule.getMetadata().getAnnotations().get(RUN_NOW_ANNOTATION);
    }

    /** Returns the name of the Job that this {@code value} of {@link #RUN_NOW_ANNOTATION} starts. */
    public static String getRunNowJobName(HasMetadata schedule, String value) {
        return getChildName(
                schedule, Json.computeHash(List.of(schedule.getMetadata().getUid(), value)));
    }

    /** Omits blockOwnerDeletion, which would require permission to update the owner's finalizers. */
    static OwnerReference buildOwnerReference(HasMetadata owner) {
        return new OwnerReferenceBuilder()
                .withApiVersion(owner.getApiVersion())
                .withKind(owner.getKind())
                .withName(owner.getMetadata().getName())
                .withUid(owner.getMetadata().getUid())
                .withController(true)
                .build();
    }

    /** Copies none of the owner's labels: GitOps tools would treat the children as their own and prune them. */
    static Map<String, String> buildLabels(HasMetadata owner, JobRole role) {
        String name = owner.getMetadata().getName();
        Map<String, String> labels = new TreeMap<>(role.getLabels());
        labels.put(
                Api.GROUP + "/" + owner.getSingular(),
                name.length() <= MAX_LABEL_LENGTH ? name : shortenName(name, Json.computeHash(name)));
        return labels;
    }

    private static String shortenName(String name, String hash) {
        return Ascii.truncate(name, PREFIX_LENGTH, "").replace('.', '-') + "-" + hash.substring(0, SUFFIX_LENGTH);
    }
}
