package io.tablestoresync.operator.resources;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The purpose of a Job. */
public enum JobRole {
    WORKER("worker", "run", Duration.ofDays(7)),
    SCHEDULED("scheduled-worker", "run", null),
    PROBE("probe", "probe", Duration.ofMinutes(10));

    private final String component;
    private final String command;
    private final @Nullable Duration timeToLive;

    JobRole(String component, String command, @Nullable Duration timeToLive) {
        this.component = component;
        this.command = command;
        this.timeToLive = timeToLive;
    }

    /** Returns the labels that select the Jobs and pods of this role. */
    public Map<String, String> getLabels() {
        return Map.of(
                "app.kubernetes.io/name", "tablestore-sync",
                "app.kubernetes.io/managed-by", "tablestore-sync",
                "app.kubernetes.io/component", component);
    }

    List<String> getArguments() {
        return List.of("pod", command);
    }

    /** Returns how long a finished Job is retained for its logs, or null if a CronJob's history limits apply. */
    public @Nullable Duration getTimeToLive() {
        return timeToLive;
    }
}
