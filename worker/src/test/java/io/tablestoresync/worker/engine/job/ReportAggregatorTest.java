package io.tablestoresync.worker.engine.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.StreamStatus;
import io.tablestoresync.api.status.TableCounts;
import io.tablestoresync.worker.engine.state.Json;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReportAggregatorTest {
    @Test
    void listsFailedTablesFirstInBoundedStatus() {
        List<TableReport> tables = IntStream.range(0, 500)
                .mapToObj(index -> createTableReport(
                        "table_" + index,
                        index == 499 ? Phase.FAILED : Phase.SUCCEEDED,
                        index == 499 ? Reason.NoStream : Reason.Completed,
                        null))
                .toList();

        Report report = new ReportAggregator(tables)
                .buildReport(Phase.FAILED, Reason.NoStream, "1 of 500 tables failed.", null, null);
        Report last = report.truncateToFit(4096, each -> Json.write(each).getBytes(UTF_8).length);

        assertThat(report.tables()).hasSize(50);
        assertThat(Json.write(report).length()).isLessThan(8192);
        assertThat(Json.read(Json.write(last), Report.class)).satisfies(read -> {
            assertThat(read.tables().get(0).source()).isEqualTo("table_499");
            assertThat(read.tables().get(0).message()).isEqualTo("Because.");
            assertThat(read.tableCounts()).isEqualTo(new TableCounts(500, 0, 0, 499, 1, 0, 0, 0));
            assertThat(read.rows().read()).isEqualTo(5000);
        });
    }

    @Test
    void reportsStreamOfWorstRemainingTable() {
        List<TableReport> tables = List.of(
                createTableReport(
                        "behind",
                        Phase.RUNNING,
                        Reason.CatchingUp,
                        new StreamStatus(null, null, null, 90L, formatTime(1), formatTime(4), 86_400)),
                createTableReport(
                        "brief",
                        Phase.RUNNING,
                        Reason.CaughtUp,
                        new StreamStatus(null, null, null, 1L, formatTime(2), formatTime(3), 3600)),
                createTableReport(
                        "gone",
                        Phase.SKIPPED,
                        Reason.TableDropped,
                        new StreamStatus(null, null, null, 999L, formatTime(0), formatTime(0), 60)));

        assertThat(new ReportAggregator(tables).buildReport(Phase.RUNNING, Reason.CatchingUp, "", null, null).stream())
                .isEqualTo(new StreamStatus(null, null, null, 90L, formatTime(2), formatTime(3), 3600));
    }

    private static String formatTime(int minute) {
        return "2026-01-01T00:0%d:00Z".formatted(minute);
    }

    private static TableReport createTableReport(String name, Phase phase, Reason reason, StreamStatus stream) {
        return new TableReport(
                name,
                name,
                new Report(
                        phase,
                        reason,
                        "Because.",
                        new RowCounts(10, 10, 0, 0, 0, 0),
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        stream,
                        null));
    }
}
