package io.tablestoresync.api.pod;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.TablePlan;
import io.tablestoresync.api.status.TableStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReportTest {
    private static final int MAX_REPORT_BYTES = 4096;
    private static final ObjectMapper JSON =
            new ObjectMapper().setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);

    @Test
    void keepsTwentyFiveTypicalTables() {
        Report report = createReport(
                "Copied.",
                IntStream.range(0, 25)
                        .mapToObj(index -> createTable("dev_orders_" + index, null))
                        .toList());

        assertThat(report.truncateToFit(MAX_REPORT_BYTES, each -> toJson(each).length))
                .isEqualTo(report);
    }

    @Test
    void truncatesLastTablesFirst() throws IOException {
        Report truncated = truncateReport(createReport(
                "Failed.",
                IntStream.range(0, 50)
                        .mapToObj(index -> createTable("t" + index, "why ".repeat(80)))
                        .toList()));

        assertThat(truncated.tables()).hasSizeBetween(10, 49);
        assertThat(truncated.tables().get(0).source()).isEqualTo("t0");
        assertThat(truncated.tables().get(0).message()).isEqualTo("why ".repeat(80));
        assertThat(truncated.tables().get(9).message()).isNull();
    }

    @Test
    void countsOmittedColumns() throws IOException {
        TablePlan plan = new TablePlan(
                "Wide",
                "Create",
                Collections.nCopies(1100, new TablePlan.Column("c", "Field", "Double", null, null)),
                0);

        TablePlan truncated = truncateReport(
                        createReport("Planned.", List.of(TableStatus.createPlanned("a", "b", List.of(), plan))))
                .tables()
                .get(0)
                .plan();

        assertThat(truncated.columns()).isNotEmpty().hasSize(1100 - truncated.omittedColumns());
    }

    @Test
    void fitsLongestNamesAndEscapedText() throws IOException {
        String text = "\u0001".repeat(9000);

        assertThat(truncateReport(createReport(text, Collections.nCopies(50, createTable("n".repeat(255), text))))
                        .reason())
                .isEqualTo(Reason.Timeout);
    }

    private static Report truncateReport(Report report) throws IOException {
        byte[] json = toJson(report.truncateToFit(MAX_REPORT_BYTES, each -> toJson(each).length));
        assertThat(json.length).isLessThanOrEqualTo(MAX_REPORT_BYTES);
        return JSON.readValue(json, Report.class);
    }

    private static Report createReport(String message, List<TableStatus> tables) {
        return Report.create(Phase.FAILED, Reason.Timeout, "").withMessageAndTables(message, tables);
    }

    private static TableStatus createTable(String name, String message) {
        return new TableStatus(
                name, name, Phase.SUCCEEDED, null, message, 1_000_000, 0, null, true, false, 100, List.of(), null);
    }

    private static byte[] toJson(Report report) {
        try {
            return JSON.writeValueAsBytes(report);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
