package io.tablestoresync.api.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.spec.WriteMode;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableNamesTest {
    private static final Instant NOW = Instant.parse("2026-04-23T11:00:00Z");
    private static final String ALL = "source: {table: null, tables: {include: ['*']}}";

    @Test
    void selectsByPatternsWithParameters() {
        TableNames names = resolveNames(
                "source: {table: null, tables: {include: ['${env}_*', cpu, 'm?m'], exclude: ['*_tmp']}}, parameters: {env: dev}");

        assertThat(Stream.of("dev_a", "dev_a_tmp", "prd_a", "cpu", "cpu2", "mem", "mm", "DEV_a")
                        .filter(names::isSelected))
                .containsExactly("dev_a", "cpu", "mem");
        assertThat(names.getLiteralNames()).containsExactly("cpu");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            rename: [{from: '^dev_', to: prd_}]                               | dev_a_dev_b | prd_a_dev_b
            rename: [{from: 'dev', to: prd}]                                  | dev_a_dev_b | prd_a_prd_b
            rename: [{from: '^', to: x_}, {from: '$', to: _y}]                | cpu         | x_cpu_y
            rename: [{from: '.*', to: all}]                                   | cpu         | all
            rename: [{from: '_\\d{1,4}$', to: ''}]                            | orders_17   | orders
            rename: [{from: '^(.+)_(.+)$', to: '$2_$1${n}'}]                  | a_b         | b_a7
            rename: [{from: '${dot}', to: x}]                                 | cpu         | cpu
            table: '${instance}_${table}_${n}', rename: [{from: c, to: g}]    | cpu         | metrics_a_gpu_7
            """)
    void appliesRenameRules(String target, String table, String expected) {
        RunRequest request = Specs.createJobRequest(ALL + ", parameters: {n: '7', dot: .}, target: {" + target + "}");

        assertThat(Resolver.resolveTableNames(request, NOW).getTargetName(table))
                .isEqualTo(expected);
        assertThat(Resolver.resolve(request, new SelectedTable(table, false, true, false), NOW)
                        .copy()
                        .target()
                        .table())
                .isEqualTo(expected);
    }

    @Test
    void renamesSingleTableAndChangeLog() {
        CopyConfig copy = Resolver.resolve(Specs.createJobRequest(
                        "mode: Continuous, target: {rename: [{from: c, to: g}], changeLog: '${table}_log'}"))
                .copy();

        assertThat(copy.target().table()).isEqualTo("gpu");
        assertThat(copy.sink().changeLog().table()).isEqualTo("gpu_log");
    }

    @Test
    void detectsPotentiallySharedTarget() {
        assertThat(resolveNames(ALL + ", target: {table: all}").mayShareTarget("cpu"))
                .isTrue();
        assertThat(resolveNames(ALL + ", target: {rename: [{from: '_[0-9]+$', to: ''}]}")
                        .mayShareTarget("orders_9"))
                .isTrue();
        assertThat(resolveNames(ALL + ", target: {rename: [{from: '^dev_', to: prd_}]}")
                        .mayShareTarget("dev_9"))
                .isFalse();
        assertThat(resolveNames("source: {table: null, tables: {include: [cpu]}}, target: {table: all}")
                        .mayShareTarget("cpu"))
                .isFalse();
    }

    @Test
    void resolvesSelectedTableWithJobHashAndOwnWriteMode() {
        RunRequest request = Specs.createJobRequest(ALL + ", target: {table: all, writeMode: Replace}");
        ResolvedJob first = Resolver.resolve(request, new SelectedTable("a", true, true, false), NOW);
        ResolvedJob second = Resolver.resolve(request, new SelectedTable("b", true, false, false), NOW);

        assertThat(first.hash())
                .isEqualTo(second.hash())
                .isEqualTo(Resolver.resolve(request).hash());
        assertThat(first.copy().sink().mode()).isEqualTo(WriteMode.REPLACE);
        assertThat(second.copy().sink().mode()).isEqualTo(WriteMode.UPSERT);
        assertThat(second.copy().sink().shared()).isTrue();
    }

    @Test
    void includesPatternsAndRenamesInHash() {
        assertThat(Stream.of(
                                ALL,
                                "source: {table: TABLE}",
                                "source: {table: null, tables: {include: ['a*']}}",
                                "source: {table: null, tables: {include: ['*'], exclude: [a]}}",
                                ALL + ", target: {table: TABLE}",
                                ALL + ", target: {rename: [{from: a, to: b}]}",
                                ALL + ", fields: [{name: x, sourceField: y, tables: [a]}]",
                                ALL + ", fields: [{name: x, sourceField: y, tables: [b]}]")
                        .map(overlay -> Resolver.resolve(Specs.createJobRequest(overlay))
                                .hash()))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            source: {tables: {include: [a]}}                          | spec.source.tables: set one of
            source: {table: null, tables: {include: []}}              | spec.source.tables.include: needs a pattern
            source: {table: null, tables: {include: [a, 'dev_.*']}}   | spec.source.tables.include[1]: 'dev_.*' is not a pattern
            target: {rename: [{from: '(', to: a}]}                    | spec.target.rename[0].from: '(' is not an RE2
            target: {rename: [{from: '((a{99}){99}){99}', to: a}]}    | spec.target.rename[0].from: has a repetition count
            target: {rename: [{from: a, to: '$1'}]}                   | spec.target.rename[0].to: from has no group 1
            target: {rename: [{from: a, to: 'b-c'}]}                  | spec.target.rename[0].to: 'b-c' is not part
            target: {rename: [{from: '^', to: '1'}]}                  | spec.target.table: '1cpu' is not a table name
            source: {table: 'dev_*'}                                  | spec.source.table: must name one table; for several
            target: {table: all, rename: [{from: a, to: b}]}          | spec.target.rename: changes ${table}, which
            """)
    void rejectsInvalidPatternOrRename(String overlay, String message) {
        assertThatThrownBy(() -> Resolver.check(Specs.parseSyncJob(overlay)))
                .isInstanceOf(InvalidSpecException.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void rejectsTimeDependentPatternInSchedule() {
        assertThatThrownBy(
                        () -> Resolver.check(
                                Specs.parseSyncSchedule(
                                        "timeZone: UTC, template: {source: {table: null, tables: {include: ['*_${day}']}}, parameters: {day: $bizdate}}")))
                .hasMessageStartingWith("spec.template.source.tables.include[0]: a schedule uses the same tables");
    }

    @Test
    void stopsRenamingAboveMaxNameLength() {
        String renames = "{from: '.', to: '$0$0$0$0'},".repeat(64);

        assertThat(resolveNames(ALL + ", target: {rename: [" + renames + "]}")
                        .getTargetName("cpu")
                        .length())
                .isBetween(256, 1024);
    }

    private static TableNames resolveNames(String overlay) {
        return Resolver.resolveTableNames(Specs.createJobRequest(overlay), NOW);
    }
}
