package io.tablestoresync.worker.app.selftest;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The selftest results for one DataSource. Component and constant names are part of the JSON output.
 *
 * @param leftBehind temporary tables that could not be deleted, each with the cause
 */
public record SelftestReport(String dataSource, String instance, List<Result> results, List<String> leftBehind) {

    public enum Outcome {
        Held,
        Broken,
        NotTried,
        /** The instance does not support the feature. Not a failure. */
        NotOffered
    }

    /** {@code seen} is the observed behaviour. It can contain only data that the selftest wrote. */
    public record Result(Assumption assumption, Outcome outcome, String seen) {}

    public boolean isSuccessful() {
        return leftBehind.isEmpty() && countOutcome(Outcome.Broken) == 0 && countOutcome(Outcome.NotTried) == 0;
    }

    public List<String> formatLines() {
        List<String> lines = new ArrayList<>(List.of("DataSource %s, instance %s".formatted(dataSource, instance)));
        for (Result result : results) {
            Assumption assumption = result.assumption();
            String assumed = result.outcome() == Outcome.Broken ? " Assumed: " + assumption.getStatement() : "";
            lines.add("  %-10s %-17s %s%s".formatted(result.outcome(), assumption, result.seen(), assumed));
        }
        // In the declaration order of Outcome.
        Stream<Long> counts = Stream.of(Outcome.values()).map(this::countOutcome);
        lines.add("  %d held, %d broken, %d not tried, %d not offered.".formatted(counts.toArray()));
        leftBehind.forEach(table -> lines.add("  Delete this table manually: " + table));
        return lines;
    }

    private long countOutcome(Outcome outcome) {
        return results.stream().filter(result -> result.outcome() == outcome).count();
    }
}
