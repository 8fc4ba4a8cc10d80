package io.tablestoresync.operator.status;

import io.tablestoresync.api.status.Condition;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.Retention;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Builds kstatus conditions by Flux's convention: Ready is always present, the others only while they are true. */
record ConditionBuilder(long generation, List<Condition> previous, Instant now) {
    static final String RETENTION_LOW = "RetentionLow";

    List<Condition> buildConditions(StatusBuilder<?> builder) {
        List<Condition> conditions = new ArrayList<>();
        StatusReason cause = StatusReason.of(builder.report());
        evaluateConditions(builder).forEach((type, isTrue) -> conditions.add(buildCondition(type, isTrue, cause)));
        builder.findRetention()
                .filter(retention -> now.isAfter(retention.computeWarningTime()))
                .ifPresent(retention ->
                        conditions.add(buildCondition(RETENTION_LOW, true, createRetentionWarning(retention))));
        return conditions;
    }

    private Condition buildCondition(String type, boolean isTrue, StatusReason cause) {
        String status = isTrue ? "True" : "False";
        String transitionTime = previous.stream()
                .filter(old -> old.type().equals(type) && old.status().equals(status))
                .map(Condition::lastTransitionTime)
                .findAny()
                .orElse(now.toString());
        return new Condition(type, status, cause.reason().name(), cause.message(), transitionTime, generation);
    }

    private static StatusReason createRetentionWarning(Retention retention) {
        return new StatusReason(
                Reason.RetentionLow,
                "Changes since %s have not been read, and the stream retains them only until %s. After that a full copy is required."
                        .formatted(retention.readThrough(), retention.computeExpiryTime()));
    }

    private static Map<String, Boolean> evaluateConditions(StatusBuilder<?> builder) {
        Phase phase = builder.report().phase();
        Severity severity = Severity.of(builder.report());
        boolean done = phase.isDone();
        boolean inProgress = phase == Phase.PENDING || phase == Phase.RUNNING;
        boolean ready = done || (inProgress && builder.isSteady() && severity == Severity.NORMAL);
        Map<String, Boolean> statuses = new LinkedHashMap<>();
        statuses.put("Ready", ready);
        if (severity == Severity.STALLED) {
            statuses.put("Stalled", true);
        } else if (inProgress && !ready) {
            statuses.put("Reconciling", true);
        }
        if (builder.runsToCompletion() && (done || phase == Phase.FAILED)) {
            statuses.put(done ? "Complete" : "Failed", true);
        }
        // kubectl wait cannot wait for one of several conditions, so this one combines Complete and Stalled.
        if (builder.runsToCompletion() && (done || severity == Severity.STALLED)) {
            statuses.put("Finished", true);
        }
        return statuses;
    }
}
