package io.tablestoresync.worker.engine.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.SyncClient;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.CreateTableRequest;
import com.alicloud.openservices.tablestore.model.PrimaryKey;
import com.alicloud.openservices.tablestore.model.PrimaryKeyBuilder;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.alicloud.openservices.tablestore.model.Row;
import com.alicloud.openservices.tablestore.model.RowUpdateChange;
import com.alicloud.openservices.tablestore.model.TableMeta;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.alicloud.openservices.tablestore.model.UpdateRowRequest;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;
import io.tablestoresync.api.resolve.Resolver;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.client.PlainClients;
import io.tablestoresync.emulator.client.WideTableReader;
import io.tablestoresync.worker.engine.connector.Operation;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.engine.task.ChangedKeyFilter;
import io.tablestoresync.worker.engine.task.ShardEnumerator;
import io.tablestoresync.worker.engine.task.TableHandlers;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.tablestore.codec.PointBatch;
import io.tablestoresync.worker.tablestore.codec.SdkCodec;
import io.tablestoresync.worker.tablestore.codec.SeriesCache;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Pins what is stored or hashed, so that no rename changes it. {@code release-0.1.0/README.md} describes the fixtures. */
class FormatTest {
    /** The type of each label in {@code state-format-1.txt}. */
    private static final Map<String, Class<?>> STORED_TYPES = Map.ofEntries(
            entry("run", RunRecord.class),
            entry("plan", SplitPlan.class),
            entry("unit", UnitRecord.class),
            entry("job", JobRecord.class),
            entry("job-lease", JobLease.class),
            entry("row-issue", RowIssue.Entry.class),
            entry("target-lease", TargetLease.Holder.class),
            entry("watermark", WatermarkStore.Watermark.class),
            entry("target", TargetRecord.class),
            entry("source-link", SourceLink.class),
            entry("table-result", TableHandlers.Result.class),
            entry("shard-result", ShardEnumerator.Result.class),
            entry("changed-counts", ChangedKeyFilter.ChangedCounts.class),
            entry("phases", Phase[].class),
            entry("reasons", Reason[].class),
            entry("stages", Stage[].class),
            entry("table-kinds", TableKind[].class),
            entry("row-issue-kinds", RowIssue.Kind[].class),
            entry("operations", Operation[].class));

    private static final String STATE_TABLE = "tablestore_sync_state";

    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment(Timings.LONG_LEASES);

    private final ObjectMapper mapper = new ObjectMapper();

    private record Fixture(Class<?> type, String json) {}

    @Test
    void roundTripsEveryStoredValue() throws IOException {
        for (Fixture fixture : readStateFixtures()) {
            String written = Json.write(Json.read(fixture.json(), fixture.type()));

            assertThat(parseSorted(written)).as(fixture.type().getName()).isEqualTo(parseSorted(fixture.json()));
        }
    }

    @Test
    void pinsEveryStoredPropertyAndConstant() throws IOException {
        FixtureCoverage coverage = new FixtureCoverage(STORED_TYPES.values());
        for (Fixture fixture : readStateFixtures()) {
            coverage.addValue(Json.read(fixture.json(), fixture.type()));
        }

        assertThat(coverage.listUnannotated())
                .as("stored record components without a name in @JsonProperty")
                .isEmpty();
        assertThat(coverage.listUncovered())
                .as("stored record components and enum constants without a value in state-format-1.txt")
                .isEmpty();
    }

    @Test
    void keepsRowKeysAndUnitIds() throws IOException {
        Set<String> rowKeys = new ConcurrentSkipListSet<>();
        environment.inject(call -> {
            call.getWrites().stream()
                    .filter(write -> write.table().equals(STATE_TABLE))
                    .forEach(write -> rowKeys.add(formatRowKey(write.key())));
            return Outcome.pass();
        });
        environment.fillSource(20);
        environment.injectRowLoss(1);

        TestEnvironment.assertFailed(
                environment.createJob("verify: true", "settleTime: 1ms").run(), "VerificationFailed");
        environment
                .createJob("source: {table: null, tables: {include: ['*']}}", "settleTime: 1ms")
                .withSchedule("0 * * * *", null)
                .run();

        assertThat(rowKeys).containsExactlyInAnyOrderElementsOf(readLines("release-0.1.0/row-keys.txt"));
    }

    @Test
    void keepsCopyHashes() throws IOException {
        for (String line : readLines("release-0.1.0/copy-hashes.txt")) {
            String spec = line.substring(line.indexOf(' ') + 1);

            assertThat(Resolver.resolve(environment.createJob(spec).toRequest()).hash() + " " + spec)
                    .isEqualTo(line);
        }
    }

    @Test
    void keepsCopyHashOfScheduleWithStartAt() {
        TestJob schedule = environment.createJob().withSchedule("0 * * * *", Instant.parse("2026-01-01T00:00:00Z"));

        assertThat(Resolver.resolve(schedule.toRequest()).hash()).isEqualTo("v1-b2106f262daad5566652");
    }

    @Test
    void keepsHistoryFingerprints() {
        environment.fillSource(1);
        environment
                .createJob(
                        "source: {measurement: cpu, filter: 'fields.load > ${least}'}",
                        "parameters: {least: '0.0'}",
                        "fields: [{name: mean, sourceField: load}, {name: site, value: a, role: Tag}]",
                        "typeMappings: [{from: Integer, to: Double}]")
                .run();

        SyncClient client = connectToTarget();
        List<Row> rows = new WideTableReader(client, STATE_TABLE).readRows();
        client.shutdown();
        assertThat(rows.stream()
                        .map(row -> row.getLatestColumn("value").getValue().asString())
                        .collect(joining()))
                .contains("\"rowSet\":\"b399ffab87c0d9662c2f\"", "\"fingerprint\":\"300da798324ffbf885a1\"");
    }

    @Test
    void keepsRowAndKeyHashes() throws IOException {
        TimeseriesRow row = new TimeseriesRow(new TimeseriesKey("cpu", "host", Map.of("os", "linux")), 1);
        row.addField("load", ColumnValue.fromDouble(0.5));
        row.addField("note", ColumnValue.fromString("ok"));
        byte[] page = SdkCodec.encodePage(List.of(row), false);
        PointBatch points = new PointBatch();
        points.createReader(page, SeriesCache.NONE).read(0, page.length);

        assertThat(List.of(points.hashRow(0), points.hashKey(0, Set.of())))
                .containsExactly(2751522833433398960L, 9069710880428680487L);
    }

    @Test
    void rejectsLaterFormatAndTableWithOtherKey() {
        environment.fillSource(1);
        environment.createJob().run();
        SyncClient client = connectToTarget();
        RowUpdateChange later = new RowUpdateChange(
                STATE_TABLE,
                PrimaryKeyBuilder.createPrimaryKeyBuilder()
                        .addPrimaryKeyColumn("scope", PrimaryKeyValue.fromString("SyncJob/default/cpu"))
                        .addPrimaryKeyColumn("entry", PrimaryKeyValue.fromString("run"))
                        .build());
        client.updateRow(new UpdateRowRequest(later.put("format", ColumnValue.fromLong(2))));
        TableMeta orders = new TableMeta("orders");
        orders.addPrimaryKeyColumn("id", PrimaryKeyType.INTEGER);
        client.createTable(new CreateTableRequest(orders, new TableOptions(-1, 1)));
        client.shutdown();

        TestEnvironment.assertFailed(environment.createJob().run(), "StateUnusable", "later release");
        TestEnvironment.assertFailed(
                environment.createJob("state: {table: orders}").run(), "StateUnusable", "shanghai/orders");
    }

    private SyncClient connectToTarget() {
        return PlainClients.connect(
                environment.emulator.getEndpoint(),
                TestEnvironment.SDK_ACCESS_KEY_ID,
                TestEnvironment.SECRET,
                "target");
    }

    /** Replaces the worker id with {@code WORKER}, a unit index with {@code N} and any other digit with 0. */
    private static String formatRowKey(PrimaryKey key) {
        String scope = key.getPrimaryKeyColumn("scope").getValue().asString();
        String entry = key.getPrimaryKeyColumn("entry").getValue().asString();
        return scope + " "
                + (scope.startsWith("target/")
                        ? "WORKER"
                        : entry.replaceAll("(?<=/[a-z])\\d+", "N").replaceAll("\\d", "0"));
    }

    /** {@code expired} is a set, so its order is not significant. */
    private JsonNode parseSorted(String json) throws IOException {
        JsonNode tree = mapper.readTree(json);
        // Release 0.1.0 wrote this counter, which is no longer read.
        tree.findParents("fieldsSeen").forEach(counters -> ((ObjectNode) counters).remove("fieldsSeen"));
        if (tree instanceof ObjectNode object && object.has("expired")) {
            object.set("expired", mapper.valueToTree(mapper.convertValue(object.get("expired"), TreeSet.class)));
        }
        return tree;
    }

    private static List<Fixture> readStateFixtures() throws IOException {
        return readLines("state-format-1.txt").stream()
                .map(line -> line.split(" ", 2))
                .map(parts -> new Fixture(requireNonNull(STORED_TYPES.get(parts[0]), parts[0]), parts[1]))
                .toList();
    }

    private static List<String> readLines(String resource) throws IOException {
        return Resources.readLines(Resources.getResource(resource), UTF_8).stream()
                .filter(line -> !line.startsWith("#"))
                .toList();
    }
}
