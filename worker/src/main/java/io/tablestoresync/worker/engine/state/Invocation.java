package io.tablestoresync.worker.engine.state;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.RowCounts;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One Job of a schedule. It makes a run for each pending slot.
 *
 * @param dueUntil it covers the slots up to this time
 * @param inherited whether an earlier invocation began its current run
 * @param earlierRows of its runs before the current one
 * @param earlierRejectSteps the steps in which those runs stored rejected keys; null for none
 * @param history the results of the last few invocations, for their late pods
 */
public record Invocation(
        @JsonProperty("id") String id,
        @JsonProperty("dueUntil") Instant dueUntil,
        @JsonProperty("inherited") boolean inherited,
        @JsonProperty("earlierRows") RowCounts earlierRows,
        @JsonProperty("earlierRejectSteps") @Nullable List<Long> earlierRejectSteps,
        @JsonProperty("past") List<PastResult> history) {
    /** The CronJob's clock may be slightly ahead of the service's. */
    private static final Duration CLOCK_TOLERANCE = Duration.ofSeconds(5);

    private static final int MAX_HISTORY_SIZE = 4;

    public record PastResult(
            @JsonProperty("id") String id,
            @JsonProperty("report") Report report) {}

    public static Invocation create(String id, Instant dueUntil, boolean inherited, List<PastResult> history) {
        return new Invocation(id, dueUntil, inherited, RowCounts.NONE, null, history);
    }

    /** For an invocation that starts at {@code now}. */
    public static Instant computeDueUntil(Instant now) {
        return now.plus(CLOCK_TOLERANCE);
    }

    /** For its next run, after one with these results. */
    public Invocation afterRun(RowCounts rows, List<Long> rejectSteps) {
        List<Long> steps = Stream.concat(listEarlierRejectSteps().stream(), rejectSteps.stream())
                .toList();
        return new Invocation(id, dueUntil, false, earlierRows.plus(rows), steps.isEmpty() ? null : steps, history);
    }

    public Optional<Report> findResult(String invocationId) {
        return history.stream()
                .filter(past -> past.id().equals(invocationId))
                .map(PastResult::report)
                .findAny();
    }

    /** The history of the next invocation, if this one ended with {@code result}. */
    public List<PastResult> appendToHistory(Report result) {
        return Stream.concat(Stream.of(new PastResult(id, result)), history.stream())
                .limit(MAX_HISTORY_SIZE)
                .toList();
    }

    List<Long> listEarlierRejectSteps() {
        return requireNonNullElse(earlierRejectSteps, List.of());
    }
}
