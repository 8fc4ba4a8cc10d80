package io.tablestoresync.worker.app.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resolve.Durations;
import io.tablestoresync.api.status.CountFormat;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.text.WordUtils;
import org.jspecify.annotations.Nullable;

/** Shows a run's progress: as a status that is redrawn on a terminal, or else as a line every few seconds. */
final class ProgressDisplay implements AutoCloseable {
    private static final int BAR_WIDTH = 16;

    /** Lines are wrapped here, because one that the terminal wraps cannot be erased. */
    private static final int TERMINAL_WIDTH = 79;

    /** No rows are copied, so the report's message (end time or error code) replaces the percentage. */
    private static final Set<Reason> WAITING_REASONS = Set.of(Reason.Settling, Reason.TargetBusy, Reason.Retrying);

    private final boolean terminal;
    private final Consumer<String> output;
    private final EtaEstimator etaEstimator = new EtaEstimator();
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Threads.createFactory("progress"));

    private Reason lastReason = Reason.Starting;
    private String lastLine = "";

    /** On a {@code terminal}, each string passed to {@code output} replaces the previous one. */
    ProgressDisplay(boolean terminal, Consumer<String> output) {
        this.terminal = terminal;
        this.output = output;
    }

    void start(Supplier<Report> progress) {
        long intervalMillis = terminal ? 250 : 5000;
        Runnable refresh = () -> update(progress.get(), Instant.now());
        var unused =
                timer.scheduleWithFixedDelay(refresh, Math.min(intervalMillis, 1000), intervalMillis, MILLISECONDS);
    }

    synchronized void update(Report report, Instant now) {
        if (timer.isShutdown()) {
            return;
        }
        String line = PlanFormatter.stripControlCharacters(formatLine(report, now));
        // A job that stays caught up for months, or a long wait, must not fill the log.
        boolean repeated = report.reason() == lastReason
                && (lastReason == Reason.CaughtUp || (WAITING_REASONS.contains(lastReason) && line.equals(lastLine)));
        lastReason = report.reason();
        lastLine = line;
        if (terminal) {
            output.accept(WordUtils.wrap(line, TERMINAL_WIDTH, "\n", true));
        } else if (!repeated) {
            output.accept(line);
        }
    }

    private String formatLine(Report report, Instant now) {
        if (WAITING_REASONS.contains(report.reason())) {
            return report.reason() + ": " + report.message();
        }
        if (report.phase() != Phase.RUNNING || report.rows() == null) {
            return report.message();
        }
        List<String> parts = new ArrayList<>();
        Optional<Duration> remaining = Optional.empty();
        if (report.progress() != null) {
            int percent = report.progress().value();
            int filled = percent * BAR_WIDTH / 100;
            String bar = "[%s%s] %3d%%".formatted("#".repeat(filled), "-".repeat(BAR_WIDTH - filled), percent);
            parts.add(terminal ? bar : report.progress().toString());
            remaining = etaEstimator.estimateRemaining(now, percent);
        }
        parts.add(CountFormat.abbreviate(report.rows().read()) + " rows");
        parts.add(CountFormat.abbreviate(requireNonNullElse(report.rowsPerSecond(), 0L)) + "/s");
        remaining.ifPresent(time -> parts.add(Durations.format(time) + " left"));
        Long lagSeconds = report.stream() == null ? null : report.stream().lagSeconds();
        parts.add(report.reason()
                + (lagSeconds == null ? "" : ", lag " + Durations.format(Duration.ofSeconds(lagSeconds))));
        return String.join("  ", parts);
    }

    @Override
    public synchronized void close() {
        timer.shutdownNow();
        if (terminal) {
            output.accept("");
        }
    }

    /** Estimates the remaining time from the rate observed by this process, excluding work done before a resume. */
    private static final class EtaEstimator {
        private record Sample(Instant time, int percent) {}

        private int previousPercent = -1;
        private @Nullable Sample baseline;

        Optional<Duration> estimateRemaining(Instant now, int percent) {
            if (percent < previousPercent) {
                // A schedule invocation has advanced to its next slot.
                baseline = null;
            } else if (baseline == null && previousPercent >= 0 && percent > previousPercent) {
                baseline = new Sample(now, percent);
            }
            previousPercent = percent;
            if (baseline == null || percent == baseline.percent()) {
                return Optional.empty();
            }
            long millis = Duration.between(baseline.time(), now).toMillis()
                    * (100 - percent)
                    / (percent - baseline.percent());
            long seconds = Math.max(1, millis / 1000);
            return Optional.of(Duration.ofSeconds(seconds < 600 ? seconds : seconds / 60 * 60));
        }
    }
}
