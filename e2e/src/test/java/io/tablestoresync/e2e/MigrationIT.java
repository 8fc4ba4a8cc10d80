package io.tablestoresync.e2e;

import static io.tablestoresync.e2e.Installation.EMULATOR;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Migrates a whole instance, from the dry run to the cutover. */
@Order(1)
class MigrationIT {
    private static final String MOVE = "syncjob/move";

    @RegisterExtension
    final TestNamespace namespace = new TestNamespace();

    private final String sourcePrefix = "dev_" + namespace.table + "_";
    private final String targetPrefix = "prd_" + namespace.table + "_";

    private final List<String> tables = IntStream.range(0, 10)
            .boxed()
            .flatMap(number -> Stream.of("wide" + number, "series" + number))
            .toList();

    @Test
    void plansAndMigratesTwentyTablesUnderLoad() {
        namespace.applySecretAndDataSources();
        EMULATOR.run(
                "fill",
                Stream.concat(tables.stream(), Stream.of("wide_tmp"))
                        .map(table ->
                                "source/" + sourcePrefix + table + (table.startsWith("wide") ? "=200:wide" : "=200"))
                        .toArray(String[]::new));
        List<LiveTable> live = tables.stream()
                .limit(4)
                .map(table -> new LiveTable(EMULATOR, sourcePrefix + table))
                .toList();

        namespace.apply(TestNamespace.formatManifest(
                "SyncJob", "move", """
                mode: Continuous, dryRun: true, workers: 2, %s, \
                source: {dataSource: source, tables: {include: ['%s*'], exclude: ['*_tmp']}}, \
                target: {dataSource: target, rename: [{from: '^dev_', to: prd_}]}""".formatted(TestNamespace.SETTLE_TIME, sourcePrefix)));
        JsonNode planned = namespace.waitForPhase(MOVE, "Planned");
        assertThat(planned.at("/tableCounts/planned").asInt()).isEqualTo(20);
        assertThat(planned.path("tables"))
                .isNotEmpty()
                .allMatch(table ->
                        table.has("plan") && table.path("target").asText().startsWith(targetPrefix));
        assertThat(EMULATOR.hasTable("source/" + sourcePrefix + "wide0")).isTrue();
        assertThat(tables).noneMatch(table -> EMULATOR.hasTable("target/" + targetPrefix + table));

        live.forEach(LiveTable::startWriting);
        namespace.edit(MOVE, "dryRun: false");
        JsonNode caughtUp = namespace.waitForReason(MOVE, "CaughtUp");
        namespace.evict(namespace.waitForWorkers(2).get(0));
        namespace.waitForRowsAbove(MOVE, TestNamespace.getRowsRead(caughtUp));
        live.forEach(LiveTable::stopWriting);
        JsonNode done = namespace.cutOver(MOVE);

        assertThat(done.at("/tableCounts/succeeded").asInt()).isEqualTo(20);
        String compared = EMULATOR.run(
                "compare",
                tables.stream()
                        .flatMap(table -> Stream.of("source/" + sourcePrefix + table, "target/" + targetPrefix + table))
                        .toArray(String[]::new));
        assertThat(compared.lines()).hasSize(20).allMatch(line -> line.startsWith("equal: "));
        assertThat(EMULATOR.hasTable("target/" + targetPrefix + "wide_tmp")).isFalse();
    }
}
