package io.tablestoresync.api.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.spec.ErrorLimit;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.spec.WriteMode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResolverTest {
    @Test
    void appliesDefaults() {
        assertThat(resolve(""))
                .isEqualTo(new ResolvedJob(
                        new CopyConfig(
                                Mode.FULL,
                                new TableRef("from", "metrics-a", "cpu"),
                                new TableRef("to", "metrics-b", "cpu"),
                                Selection.ALL,
                                List.of(),
                                TransformConfig.NONE,
                                new SinkConfig(WriteMode.UPSERT, true, null, null, Set.of(), null, false, false, true),
                                null,
                                null,
                                true),
                        new RunSettings(
                                false,
                                false,
                                ErrorLimit.NONE,
                                1,
                                null,
                                null,
                                null,
                                3,
                                Duration.ofSeconds(30),
                                null,
                                null,
                                Duration.ofMinutes(5)),
                        new TableRef("to", "metrics-b", "tablestore_sync_state"),
                        "",
                        "v1-73f7406b455a141ad716",
                        Map.of(),
                        false));
    }

    @Test
    void resolvesEverySetting() {
        ResolvedJob job = resolve("""
                mode: Verify, repair: true, workers: 4, timeout: 2h, settleTime: 10s, rerun: 2, errorLimit: {percent: 0.5},
                limits: {rowsPerSecond: 10, bytesPerSecond: 1Ki, requestsInFlight: 8},
                retry: {attempts: 5, interval: 1m}, state: {dataSource: from, table: progress},
                target: {createIfMissing: false, allow: [ShorterRetention]}
                """);

        assertThat(job.settings())
                .isEqualTo(new RunSettings(
                        true,
                        true,
                        new ErrorLimit(null, 0.5, null),
                        4,
                        10L,
                        1024L,
                        8,
                        5,
                        Duration.ofMinutes(1),
                        Duration.ofHours(2),
                        null,
                        Duration.ofSeconds(10)));
        assertThat(job.state().toId()).isEqualTo("metrics-a/progress");
        assertThat(job.rerun()).isEqualTo("2");
        assertThat(job.copy().sink().createIfMissing()).isFalse();
        assertThat(job.copy().sink().allow()).containsExactly(DataLoss.SHORTER_RETENTION);
    }

    @Test
    void substitutesSourceInTargetName() {
        CopyConfig copy = resolve(
                        "source: {dataSource: from.alias}, target: {table: '${instance}__${dataSource}__${table}'}")
                .copy();
        assertThat(copy.target().table()).isEqualTo("metrics_a__from_alias__cpu");
    }

    @Test
    void roundsTimeRangeUpToMicroseconds() {
        CopyConfig copy = resolve(
                        "timeZone: UTC, source: {timeRange: {from: 19600101, to: '1970-01-01T00:00:01.0000001Z'}}")
                .copy();
        assertThat(copy.selection()).isEqualTo(new Selection(null, 0, 1_000_001, List.of(), List.of()));
    }

    /** Stored runs are looked up by this hash, so a change would copy every finished table again. */
    @Test
    void matchesPinnedHash() {
        assertThat(resolve("").hash()).isEqualTo("v1-73f7406b455a141ad716");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mode: Verify",
                "source: {table: disk}",
                "source: {dataSource: to}",
                "source: {measurement: load}",
                "source: {timeRange: {from: '2026-01-01T00:00:00Z'}}",
                "source: {timeRange: {to: '2026-01-01T00:00:00Z'}}",
                "target: {table: other}"
            })
    void changesHashWithCopiedData(String edit) {
        assertThat(resolve(edit).hash()).isNotEqualTo(resolve("").hash());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mode: Full",
                "source: {dataSource: from.alias}",
                "target: {table: cpu, createIfMissing: false, allow: [KeyCollisions]}",
                "workers: 3, verify: true, rerun: again"
            })
    void keepsHashForOtherFields(String edit) {
        assertThat(resolve(edit).hash()).isEqualTo(resolve("").hash());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            source: null                                                  | spec.source: is required
            source: {table: null}                                         | spec.source.table: is required
            source: {table: 1cpu}                                         | spec.source.table:
            source: {dataSource: From}                                    | spec.source.dataSource:
            source: {measurement: a b}                                    | spec.source.measurement:
            source: {timeRange: {from: 20260101}}                         | spec.source.timeRange.from:
            timeZone: UTC, source: {timeRange: {from: 20260101, to: 20260101}} | spec.source.timeRange: from must be before
            timeZone: Mars                                                | spec.timeZone:
            target: {table: "${tabel}"}                                   | spec.target.table: ${tabel} is unknown
            target: {table: a-b}                                          | spec.target.table:
            target: {allow: [null]}                                       | spec.target.allow:
            state: {table: a-b}                                           | spec.state.table:
            source: {table: "cpu_${day}"}                                 | spec.source.table: ${day} is unknown
            window: {from: 1, to: 2}                                      | spec.window: needs mode: Incremental
            mode: Incremental, window: {from: 1}                          | spec.window: mode: Incremental needs
            mode: Incremental, timeZone: UTC, window: {from: 20260101, to: 20260101} | spec.window: from must be before
            mode: Continuous, window: {from: 1}                           | spec.window: mode: Continuous takes only
            mode: Continuous, initialCopy: false, window: {from: 1, to: 2} | spec.window: mode: Continuous takes only
            mode: Continuous, stopAt: soon                                | spec.stopAt: 'soon' is not a time
            stopAt: 20260101                                              | spec.stopAt: needs mode: Continuous
            initialCopy: true                                             | spec.initialCopy:
            settleTime: 5                                                 | spec.settleTime:
            settleTime: 999999999d                                        | spec.settleTime: must be at most 7d
            retry: {interval: 8d}                                         | spec.retry.interval: must be at most 7d
            scheduledTime: 20260101                                       | spec.scheduledTime: '20260101' has no offset
            parameters: {day: $bizdate}                                   | spec.parameters.day: a time expression needs spec.timeZone
            parameters: {table: x}                                        | spec.parameters.table: this name is reserved
            parameters: {a-b: x}                                          | spec.parameters: 'a-b' is not a name
            parameters: {day: null}                                       | spec.parameters.day: is required
            repair: true                                                  | spec.repair:
            workers: 65                                                   | spec.workers: must be from 1 to 64
            limits: {rowsPerSecond: 0}                                    | spec.limits.rowsPerSecond: must be at least 1
            limits: {bytesPerSecond: fast}                                | spec.limits.bytesPerSecond:
            retry: {attempts: 0}                                          | spec.retry.attempts:
            timeout: 0s                                                   | spec.timeout:
            errorLimit: {rows: 1, percent: 1}                             | spec.errorLimit: set one of
            """)
    void reportsInvalidField(String fields, String message) {
        assertThatThrownBy(() -> Resolver.check(Specs.parseSyncJob(fields)))
                .isInstanceOf(InvalidSpecException.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void reportsMissingDataSource() {
        assertThatThrownBy(() -> resolve("state: {dataSource: missing}"))
                .hasMessageContaining("no DataSource named 'missing'");
    }

    private static ResolvedJob resolve(String fields) {
        return Resolver.resolve(Specs.createJobRequest(fields));
    }
}
