package io.tablestoresync.worker.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.state.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ProgressDisplayTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private final List<String> output = new ArrayList<>();

    @Test
    void estimatesRemainingTimeFromRateSinceResume() {
        try (ProgressDisplay display = new ProgressDisplay(true, output::add)) {
            display.update(createCopyingReport(40), START);
            display.update(createCopyingReport(45), START.plusSeconds(100));
            display.update(createCopyingReport(50), START.plusSeconds(110));
            display.update(createCopyingReport(3), START.plusSeconds(120));
        }

        assertThat(output)
                .filteredOn(line -> line.contains("left"))
                .containsExactly("[########--------]  50%  8.4M rows  310k/s  1m40s left  Copying");
        assertThat(output).as("close erases the status").endsWith("");
    }

    @Test
    void omitsBarWithoutTerminal() {
        showReports(false, createCopyingReport(50));

        assertThat(output).containsExactly("50%  8.4M rows  310k/s  Copying");
    }

    @Test
    void omitsBarAndEstimateWithoutPercentage() {
        Report report = Json.read(Json.write(createCopyingReport(50)).replace("\"50%\"", "null"), Report.class);

        showReports(true, createCopyingReport(40), createCopyingReport(45), report);

        assertThat(output.get(2)).isEqualTo("8.4M rows  310k/s  Copying");
    }

    @ParameterizedTest
    @EnumSource(names = {"Settling", "TargetBusy", "Retrying"})
    void showsEachMessageOnceInsteadOfPercentageWhileWaiting(Reason reason) {
        Report first = createCopyingReport(65).withState(Phase.RUNNING, reason, "Waiting until 10:00.");

        showReports(false, first, first, first.withState(Phase.RUNNING, reason, "Waiting until 10:05."));

        assertThat(output).containsExactly(reason + ": Waiting until 10:00.", reason + ": Waiting until 10:05.");
    }

    @Test
    void wrapsLongMessageOnTerminalAndStripsControlCharacters() {
        String message = "\033[2J" + "word ".repeat(20) + "OTSServerBusy";

        showReports(true, createCopyingReport(65).withState(Phase.RUNNING, Reason.Retrying, message));

        assertThat(output.get(0)).endsWith("OTSServerBusy").doesNotContain("\033");
        assertThat(output.get(0).lines()).hasSize(2).allMatch(line -> line.length() < 80);
    }

    @Test
    void totalsIncludeEveryRowOutcome() {
        assertThat(SummaryFormatter.formatTotals(createCopyingReport(100)))
                .contains("Rows: 8,400,000 read, 8,399,998 written, 2 expired in 27s (310k/s).");
    }

    private static Report createCopyingReport(int percent) {
        return Json.read("""
                {"phase": "Running", "reason": "Copying", "message": "", "progress": "%d%%", "rowsPerSecond": 310000,
                 "rows": {"read": 8400000, "written": 8399998, "filtered": 0, "rejected": 0, "expired": 2, "kept": 0},
                 "startTime": "2026-01-01T00:00:00Z", "completionTime": "2026-01-01T00:00:27.1Z"}
                """.formatted(percent), Report.class);
    }

    private void showReports(boolean terminal, Report... reports) {
        try (ProgressDisplay display = new ProgressDisplay(terminal, output::add)) {
            List.of(reports).forEach(report -> display.update(report, START));
        }
    }
}
