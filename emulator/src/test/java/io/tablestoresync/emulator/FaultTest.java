package io.tablestoresync.emulator;

import static io.tablestoresync.emulator.EmulatorFixture.createPoint;
import static io.tablestoresync.emulator.ErrorAssertions.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.alicloud.openservices.tablestore.ClientException;
import com.alicloud.openservices.tablestore.core.auth.DefaultCredentials;
import com.alicloud.openservices.tablestore.core.auth.ServiceCredentials;
import com.alicloud.openservices.tablestore.model.DefaultRetryStrategy;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import io.tablestoresync.emulator.client.TableReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class FaultTest {
    private static final Duration LONG_DELAY = Duration.ofDays(1);
    private static final ServiceCredentials KEY = new DefaultCredentials("id", "secret");

    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture();

    @BeforeEach
    void createTable() {
        fixture.createTable();
    }

    @Test
    void passesDecodedCallToFault() {
        List<ApiCall> calls = new CopyOnWriteArrayList<>();
        fixture.emulator.injectFault(call -> {
            calls.add(call);
            return Outcome.pass();
        });
        fixture.putRows(createPoint(1, 0.5), createPoint(2, 2));
        assertThat(calls)
                .extracting(
                        ApiCall::getInstance,
                        ApiCall::getOperation,
                        ApiCall::getAccessKeyId,
                        ApiCall::getTable,
                        ApiCall::getRowCount)
                .containsExactly(tuple("source", "PutTimeseriesData", "id", "cpu", 2));
        assertThat(calls.get(0).getPoints().get(0))
                .isEqualTo(new Point(
                        "cpu",
                        "host",
                        EmulatorFixture.SERIES.getTags(),
                        1,
                        createPoint(1, 0.5).getFields()));
    }

    @Test
    void appliesFirstMatchingFaultUntilClosed() {
        fixture.emulator.injectFault(call -> Outcome.pass());
        Registration first = injectOnPut(Outcome.error(429, "OTSFlowControl", "slow down"));
        injectOnPut(Outcome.errorAfterApplying(500, "OTSInternalServerError", "oops"));
        assertRejected(429, "OTSFlowControl", "slow down", () -> fixture.putRows(createPoint(1, 1)));
        first.close();
        assertRejected(500, "OTSInternalServerError", "oops", () -> fixture.putRows(createPoint(2, 2)));
        assertThat(fixture.readRows()).containsExactly(createPoint(2, 2));
        assertThat(fixture.emulator.getRequestCounts()).containsEntry("PutTimeseriesData", 2L);
    }

    @Test
    void failsSomeRowsAndAppliesTheRest() {
        fixture.emulator.injectFault(call -> Outcome.failRows(Map.of(1, "OTSServerBusy")));
        assertThat(fixture.putRows(createPoint(1, 1), createPoint(2, 2)).getFailedRows())
                .extracting(row -> row.getIndex() + " " + row.getError().getCode())
                .containsExactly("1 OTSServerBusy");
        assertThat(fixture.setAttributes("cpu", Map.of(), EmulatorFixture.SERIES, new TimeseriesKey("gpu", ""))
                        .getFailedRows())
                .hasSize(1);
        assertThat(fixture.readRows()).containsExactly(createPoint(1, 1));
        assertThat(new TableReader(fixture.timeseriesClient, "cpu").readAttributes())
                .containsOnlyKeys(EmulatorFixture.SERIES);
    }

    @Test
    void dropsRowsSilently() {
        injectOnPut(Outcome.dropRows(Set.of(0)));
        assertThat(fixture.putRows(createPoint(1, 1), createPoint(2, 2)).isAllSuccess())
                .isTrue();
        assertThat(fixture.readRows()).containsExactly(createPoint(2, 2));
    }

    static Stream<Arguments> provideTransportFaults() {
        return Stream.of(
                Arguments.of(Outcome.reset(), 0),
                Arguments.of(Outcome.resetAfterApplying(), 1),
                Arguments.of(Outcome.truncateBody(), 1),
                Arguments.of(Outcome.corruptBody(), 1));
    }

    @ParameterizedTest
    @MethodSource("provideTransportFaults")
    void failsClientOnTransportFault(Outcome outcome, int expectedRowCount) {
        injectOnPut(outcome);
        assertThatThrownBy(() -> fixture.putRows(createPoint(1, 1))).isInstanceOf(ClientException.class);
        assertThat(fixture.readRows()).hasSize(expectedRowCount);
    }

    @Test
    void corruptsRowsDetectableOnlyByChecksum() {
        fixture.putRows(createPoint(1, 1));
        fixture.emulator.injectFault(call -> Outcome.corruptRows());
        assertThatThrownBy(fixture::readRows).hasRootCauseMessage("Checksum is mismatch.");
    }

    @Test
    void delaysResponsesWithoutBlockingThreads() {
        fixture.emulator.injectFault(call -> call.getPoints().isEmpty()
                ? Outcome.pass()
                : call.getPoints().get(0).time() == 0 ? Outcome.hang() : Outcome.delay(LONG_DELAY));
        var async = fixture.timeseriesClient.asAsyncTimeseriesClient();
        var responses = IntStream.range(0, 9)
                .mapToObj(time -> async.putTimeseriesData(
                        EmulatorFixture.buildPutRequest("cpu", List.of(createPoint(time, 1))), null))
                .toList();
        await().untilAsserted(
                        () -> assertThat(fixture.emulator.getRequestCounts()).containsEntry("PutTimeseriesData", 9L));
        await().untilAsserted(() -> assertThat(fixture.readRows())
                .extracting(TimeseriesRow::getTimeInUs)
                .containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L));
        assertThat(responses).noneMatch(response -> response.isDone());
    }

    @Test
    void respondsAfterDelay() {
        injectOnPut(Outcome.delay(Duration.ofMillis(5)));
        assertThat(fixture.putRows(createPoint(1, 1)).isAllSuccess()).isTrue();
    }

    @Test
    void appliesTimedOutWriteLater() {
        fixture.emulator.injectFault(call -> call.getPoints().isEmpty()
                ? Outcome.pass()
                : Outcome.applyLate(call.getPoints().get(0).time() == 1 ? LONG_DELAY : Duration.ofMillis(5)));
        assertRejected(503, "OTSTimeout", "timeout", () -> fixture.putRows(createPoint(1, 1)));
        assertRejected(503, "OTSTimeout", "timeout", () -> fixture.putRows(createPoint(2, 2)));
        await().untilAsserted(() -> assertThat(fixture.readRows()).containsExactly(createPoint(2, 2)));
    }

    @Test
    void reproducesRowLossInSdkRetry() {
        var outcomes = new ConcurrentLinkedQueue<>(List.of(
                Outcome.failRows(Map.of(1, "OTSServerBusy", 2, "OTSServerBusy")),
                Outcome.error(503, "OTSServerBusy", "busy"),
                Outcome.failRows(Map.of(1, "OTSServerBusy"))));
        fixture.emulator.injectFault(call -> Objects.requireNonNullElse(outcomes.poll(), Outcome.pass()));
        var retryingClient = fixture.connect(
                        "source", KEY, configuration -> configuration.setRetryStrategy(new DefaultRetryStrategy()))
                .asTimeseriesClient();
        assertThat(retryingClient
                        .putTimeseriesData(EmulatorFixture.buildPutRequest(
                                "cpu", List.of(createPoint(0, 0), createPoint(1, 1), createPoint(2, 2))))
                        .isAllSuccess())
                .isTrue();
        assertThat(fixture.readRows()).containsExactly(createPoint(0, 0), createPoint(2, 2));
    }

    private Registration injectOnPut(Outcome outcome) {
        return fixture.emulator.injectFault(
                call -> call.getOperation().equals("PutTimeseriesData") ? outcome : Outcome.pass());
    }
}
