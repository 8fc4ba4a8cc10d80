package io.tablestoresync.worker.engine.job;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Percent;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.Retention;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.StreamStatus;
import io.tablestoresync.api.status.TableCounts;
import io.tablestoresync.api.status.Verification;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sums the reports of many tables. Lag, retention and {@code syncedThrough} are those of the worst table. */
public record ReportAggregator(List<TableReport> tables) {
    private static final int MAX_LISTED_TABLES = 50;
    private static final Comparator<String> BY_TIME = Comparator.comparing(Instant::parse);
    private static final Comparator<TableReport> BY_PRIORITY = Comparator.comparing(TableReport::getPriority)
            .thenComparingLong(table -> table.getPriority() == TableReport.Priority.BEHIND
                    ? -table.findLag().map(Duration::toSeconds).orElse(-1L)
                    : 0);
    private static final Set<Reason> STREAM_REASONS = Set.of(Reason.CatchingUp, Reason.CaughtUp, Reason.Settling);

    public Report buildReport(
            Phase phase, Reason reason, String message, @Nullable String startTime, @Nullable String completionTime) {
        return new Report(
                phase,
                reason,
                message,
                tables.stream().allMatch(table -> table.report().rows() == null) ? null : sumRows(),
                phase == Phase.SUCCEEDED
                        ? Percent.COMPLETE
                        : phase == Phase.RUNNING && reason != Reason.Settling ? estimateProgress() : null,
                computeRate(phase, startTime, completionTime),
                phase == Phase.RUNNING ? null : sumVerification().orElse(null),
                tables.stream()
                        .sorted(BY_PRIORITY)
                        .limit(MAX_LISTED_TABLES)
                        .map(TableReport::toStatus)
                        .toList(),
                startTime,
                completionTime,
                streamNonNull(Report::parameters).findFirst().orElse(null),
                mergeStreams(),
                countTables());
    }

    RowCounts sumRows() {
        return tables.stream().map(TableReport::getRows).reduce(RowCounts.NONE, RowCounts::plus);
    }

    long countRejectsOfHealthyTables() {
        return tables.stream()
                .filter(table -> !table.hasFailed() && !table.isDropped())
                .mapToLong(table -> table.getRows().rejected())
                .sum();
    }

    Optional<Verification> sumVerification() {
        return streamNonNull(Report::verification).reduce(Verification::plus);
    }

    Optional<String> findLastCompletionTime() {
        return streamNonNull(Report::completionTime).max(BY_TIME);
    }

    /** Of the tables that the source still has. */
    Stream<Report> streamReports() {
        return tables.stream().filter(table -> !table.isDropped()).map(TableReport::report);
    }

    TableCounts countTables() {
        Multiset<Phase> phases =
                EnumMultiset.create(streamReports().map(Report::phase).toList(), Phase.class);
        return new TableCounts(
                tables.size(),
                phases.count(Phase.PENDING) + phases.count(Phase.SUSPENDED),
                phases.count(Phase.RUNNING),
                phases.count(Phase.SUCCEEDED),
                phases.count(Phase.FAILED),
                phases.count(Phase.SKIPPED),
                tables.size() - phases.size(),
                phases.count(Phase.PLANNED));
    }

    /** Sizes are unknown, so each table counts the same. Null unless a table is pending or runs with an estimate. */
    private @Nullable Percent estimateProgress() {
        if (streamReports()
                .noneMatch(report -> report.phase() == Phase.PENDING
                        || (report.phase() == Phase.RUNNING && report.progress() != null))) {
            return null;
        }
        double mean = streamReports()
                .mapToInt(report -> {
                    boolean unfinished = report.phase() == Phase.PENDING
                            || (report.phase() == Phase.RUNNING && !STREAM_REASONS.contains(report.reason()));
                    return report.progress() != null ? report.progress().value() : unfinished ? 0 : 100;
                })
                .average()
                .orElse(0);
        return new Percent(Math.min(99, (int) mean));
    }

    private @Nullable Long computeRate(Phase phase, @Nullable String startTime, @Nullable String completionTime) {
        if (phase == Phase.SUCCEEDED && startTime != null && completionTime != null) {
            Duration elapsed = Duration.between(Instant.parse(startTime), Instant.parse(completionTime));
            return sumRows().read() / Math.max(1, elapsed.toSeconds());
        }
        return phase != Phase.RUNNING
                ? null
                : streamReports()
                        .filter(report -> report.phase() == Phase.RUNNING)
                        .mapToLong(report -> requireNonNullElse(report.rowsPerSecond(), 0L))
                        .sum();
    }

    private @Nullable StreamStatus mergeStreams() {
        if (streamNonNull(Report::stream).findAny().isEmpty()) {
            return null;
        }
        Optional<Retention> earliestExpiry = streamNonNull(report -> Retention.of(report.stream()))
                .min(Comparator.comparing(Retention::computeExpiryTime));
        boolean allSynced = streamTimes(StreamStatus::syncedThrough).count()
                == streamReports().count();
        return new StreamStatus(
                streamTimes(StreamStatus::windowFrom).min(BY_TIME).orElse(null),
                streamTimes(StreamStatus::windowTo).max(BY_TIME).orElse(null),
                streamTimes(StreamStatus::requestedTo).max(BY_TIME).orElse(null),
                tables.stream()
                        .flatMap(table -> table.findLag().stream())
                        .map(Duration::toSeconds)
                        .reduce(Math::max)
                        .orElse(null),
                earliestExpiry.map(Retention::readThrough).orElse(null),
                allSynced
                        ? streamTimes(StreamStatus::syncedThrough).min(BY_TIME).orElse(null)
                        : null,
                earliestExpiry.map(Retention::seconds).orElse(0L));
    }

    private Stream<String> streamTimes(Function<StreamStatus, @Nullable String> property) {
        return streamNonNull(Report::stream).flatMap(stream -> Stream.ofNullable(property.apply(stream)));
    }

    private <T> Stream<T> streamNonNull(Function<Report, @Nullable T> property) {
        return streamReports().flatMap(report -> Stream.ofNullable(property.apply(report)));
    }
}
