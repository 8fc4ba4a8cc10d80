package io.tablestoresync.operator.syncjob;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ContainerStateTerminatedBuilder;
import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resource.SyncJobStatus;
import io.tablestoresync.api.status.Percent;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.StreamStatus;
import io.tablestoresync.api.status.TableCounts;
import io.tablestoresync.api.status.TableStatus;
import io.tablestoresync.api.status.Verification;
import io.tablestoresync.operator.fixture.MockApiServer;
import io.tablestoresync.operator.observe.ContainerExit;
import io.tablestoresync.operator.resources.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The result of a worker whose pod has injected containers, so that the kubelet truncates its termination message. */
class TruncatedReportTest {
    private static final String TIME = "2027-01-01T00:00:00.123456Z";
    private static final long ROW_COUNT = 999_999_999_999L;
    private static final Report REPORT = new Report(
                    Phase.FAILED,
                    Reason.VerificationFailed,
                    "Table \"订单\\a\"\u0001 differs. ".repeat(25),
                    new RowCounts(ROW_COUNT, ROW_COUNT, ROW_COUNT, ROW_COUNT, ROW_COUNT, ROW_COUNT),
                    Percent.COMPLETE,
                    123_456L,
                    new Verification(ROW_COUNT, ROW_COUNT, ROW_COUNT, ROW_COUNT, ROW_COUNT),
                    IntStream.range(0, 50)
                            .mapToObj(index ->
                                    TableStatus.of("source_" + index, "target_" + index, true, false, 7, List.of()))
                            .toList(),
                    TIME,
                    TIME,
                    Map.of("day", "20270101"),
                    new StreamStatus(TIME, TIME, TIME, 1L, TIME, TIME, 604_800),
                    new TableCounts(500, 0, 0, 499, 1, 0, 0, 0))
            .truncateToFit(4096, report -> serializeReport(report).length);

    @RegisterExtension
    final MockApiServer api = new MockApiServer();

    private final SyncJobFixture run = new SyncJobFixture(api);

    @ParameterizedTest
    @ValueSource(ints = {4, 6, 12})
    void reportsResultOfPodWithManyContainers(int containerCount) {
        run.startRun("").exitWithContainerCount(PodContract.EXIT_FAILED, REPORT, containerCount);
        api.finishJob(run.loop.getJob(), "Failed");

        SyncJobStatus status = run.reconcile();

        assertThat(status.reason()).isEqualTo("VerificationFailed");
        assertThat(status.message()).startsWith("Table \"订单").contains("kubelet truncated");
        assertThat(status.rows()).isEqualTo(REPORT.rows());
        assertThat(status.verification()).isEqualTo(REPORT.verification());
        assertThat(status.tableCounts()).isEqualTo(REPORT.tableCounts());
        assertThat(status.syncedThrough()).isEqualTo(TIME);
    }

    @Test
    void parsesOnlyCompleteValuesFromEveryPrefix() {
        byte[] json = serializeReport(REPORT);

        for (int length = 1024; length < json.length; length++) {
            Report parsed = parseResult(new String(json, 0, length, UTF_8));

            assertThat(parsed)
                    .extracting("reason", "rows", "verification", "stream", "tableCounts", "completionTime")
                    .containsExactly(
                            REPORT.reason(),
                            REPORT.rows(),
                            REPORT.verification(),
                            REPORT.stream(),
                            REPORT.tableCounts(),
                            TIME);
            assertThat(parsed.message()).startsWith("Table \"订单");
            assertThat(parsed.rowsPerSecond()).isIn(null, REPORT.rowsPerSecond());
            assertThat(parsed.parameters()).isIn(null, REPORT.parameters());
            assertThat(parsed.tables())
                    .isEqualTo(REPORT.tables().subList(0, parsed.tables().size()));
        }
        assertThat(parseResult(new String(json, 0, 3072, UTF_8)).tables()).hasSizeGreaterThan(10);
        assertThat(parseResult(new String(json, UTF_8))).isEqualTo(REPORT);
    }

    @Test
    void parsesReasonWithoutMessage() {
        Report parsed = parseResult(new String(serializeReport(REPORT), 0, 100, UTF_8));

        assertThat(parsed.reason()).isEqualTo(Reason.VerificationFailed);
        assertThat(parsed.rows()).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "Killed",
                "[1, 2",
                "{\"phase\":\"Failed\",\"reason\":\"Verif",
                "{\"phase\":\"x\",\"reason\":\"y\","
            })
    void ignoresTextWithoutPhaseAndReason(String text) {
        assertThat(parseResult(text).reason()).isEqualTo(Reason.JobFailed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"}", ""})
    void preservesUnknownReasonInMessage(String suffix) {
        Report parsed = parseResult("{\"phase\":\"Failed\",\"reason\":\"FutureReason\",\"message\":\"Details" + suffix);

        assertThat(parsed.reason()).isEqualTo(Reason.Unknown);
        assertThat(parsed.message()).startsWith("FutureReason: Details");
    }

    private static Report parseResult(String terminationMessage) {
        return new ContainerExit(
                        PodContract.EXIT_FAILED,
                        Instant.EPOCH,
                        new ContainerStateTerminatedBuilder()
                                .withMessage(terminationMessage)
                                .build())
                .findResult()
                .orElseThrow();
    }

    private static byte[] serializeReport(Report report) {
        return Json.createApiSerialization().asJson(report).getBytes(UTF_8);
    }
}
