package io.tablestoresync.worker.engine.transform;

import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.PrimaryKeyBuilder;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.alicloud.openservices.tablestore.model.RowUpdateChange;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.client.WideTableReader;
import io.tablestoresync.worker.engine.state.Json;
import io.tablestoresync.worker.fixture.MultiTableEnvironment;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Wide table {@code users} has 40 rows with fields {@code n} and {@code origin}, read in pages of 7. */
@Execution(ExecutionMode.CONCURRENT)
class UnknownFieldTest {
    private static final String ONE_TABLE = "source: {table: users}";
    private static final String ALL_TABLES = "source: {table: null, tables: {include: ['*']}}";
    private static final String MASK = "fields: [{name: email, expression: 'fields.email.substring(0, 1)'}]";
    private static final String MISSPELT_MASK = MASK.replace("email", "emial");
    private static final String EMAIL = "ann@example.com";

    @RegisterExtension
    final MultiTableEnvironment instances = new MultiTableEnvironment();

    private final TestEnvironment environment = instances.environment;

    @BeforeEach
    void createSource() {
        instances.createWideSource("users", 40);
        environment.emulator.configure(settings -> settings.pageRows(7));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
        fields: [{name: emial, expression: 'fields.emial.substring(0, 1)'}] ; fields[0] ; did you mean fields.email?
        fields: [{name: n}, {name: contact, sourceField: emial}]  ; fields[1] ; none of the 40 rows
        {unlistedFields: Drop, fields: [{name: n}, {name: emial}]} ; fields[1] ; optional: true
        fields: [{name: emial, value: redacted}]                  ; item emial ; fields.email
        fields: [{name: Email, expression: size(fields.email)}]   ; item Email ; fields.email
        fields: [{name: email, value: x, tables: [users, user]}]  ; fields[0].tables ; 'user'
        source: {filter: '!has(fields.emial)'}                    ; source.filter ; "emial" in fields
        """)
    void rejectsMisspeltNameBeforeAnyWrite(String yaml, String path, String detail) {
        setEmail("users", 0);

        for (String source : List.of(ONE_TABLE, ALL_TABLES)) {
            TestJob job = createJob(source, yaml);
            for (TestJob variant : List.of(
                    job,
                    job.asCliJob(),
                    job.withEdits("dryRun: true"),
                    job.withEdits("mode: Continuous", "initialCopy: false", "settleTime: 1ms", formatStopAtNow()),
                    job.withEdits("settleTime: 1ms").withSchedule("@hourly", null))) {
                Report report = variant.run();

                assertFailed(report, "UnknownField", path, detail);
                assertThat(Json.write(report)).doesNotContain(EMAIL);
            }
        }
        assertThat(instances.listWriteRequests()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
        fields: [{name: ntoe, value: redacted}]                      ; fields.note
        fields: [{name: rack, value: redacted}]                      ; role: Tag
        fields: [{name: r, expression: tags.rakc}]                   ; did you mean tags.rack?
        fields: [{name: r, expression: fields.rack}]                 ; did you mean tags.rack?
        {unlistedFields: Drop, fields: [{name: jobs}, {name: lod}]}  ; did you mean fields.load?
        """)
    void rejectsMisspeltNameOfTimeSeriesBeforeReplaceDropsTarget(String yaml, String detail) {
        environment.fillSource(40);
        TestEnvironment.createTimeSeriesTable(environment.target, meta -> {});

        assertFailed(createJob(yaml, "target: {writeMode: Replace}").run(), "UnknownField", detail);
        assertThat(instances.listWriteRequests()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {ONE_TABLE, ALL_TABLES})
    void findsFieldThatOnlyTheLastRowOfOneTableHas(String source) {
        instances.createWideSource("accounts", 20);
        setEmail("users", 39);

        assertSucceeded(createJob(source, MASK).run());

        assertThat(readTargetEmails()).containsExactly("a");
    }

    @Test
    void findsFieldOutsideTheSelectedKeyRange() {
        setEmail("users", 39);

        Report report =
                createJob(ONE_TABLE, MASK, "source: {keyRange: {to: ['0010']}}").run();

        assertThat(assertSucceeded(report).rows().written()).isEqualTo(10);
    }

    @Test
    void searchesOnlyTheTablesThatTheItemAppliesTo() {
        instances.createWideSource("accounts", 5);
        setEmail("accounts", 0);

        Report report = createJob(ALL_TABLES, "fields: [{name: contact, sourceField: email, tables: [users]}]")
                .run();

        assertFailed(report, "UnknownField", "email");
        assertThat(instances.listWriteRequests()).isEmpty();
    }

    @Test
    void failsOnlyUnreadableTableIfAnotherHasField() {
        instances.createWideSource("accounts", 5);
        instances.denyOperation("GetRange", "accounts");
        TestJob job = createJob(ALL_TABLES, MASK);

        assertFailed(job.run(), "PermissionDenied", "accounts");
        assertThat(instances.listWriteRequests()).isEmpty();

        setEmail("users", 39);
        assertThat(MultiTableEnvironment.formatTableStates(job.run()))
                .containsExactly("accounts PermissionDenied", "users Succeeded");
    }

    @Test
    void acceptsOptionalItemsAndNewConstants() {
        setEmail("users", 0);

        assertSucceeded(createJob(ONE_TABLE, """
            fields:
            - {name: phone, expression: 'fields.phone.substring(0, 1)', optional: true}
            - {name: fax, optional: true}
            - {name: other, value: x, tables: [user], optional: true}
            - {name: emails, value: x, optional: true}
            - {name: copied_from, value: x}
            - {name: email2, value: x}
            - {name: m, expression: fields.n + 1}
            """).run());

        assertThat(instances.countTargetRows("users")).isEqualTo(40);
    }

    @Test
    void rejectsUndeclaredNameForEmptySource() {
        instances.createWideSource("empty", 0);
        TestJob job = createJob("source: {table: empty}", "mode: Continuous", "settleTime: 1ms", formatStopAtNow());

        assertFailed(job.withEdits(MISSPELT_MASK).run(), "UnknownField", "has no rows", "optional: true");
        assertThat(instances.listWriteRequests()).isEmpty();

        assertSucceeded(
                job.withEdits("fields: [{name: user_id, sourceField: id}]").run());
    }

    @Test
    void rejectsChangeThatAddsFieldSimilarToConstant() {
        TestJob schedule = createJob(ONE_TABLE, "settleTime: 1ms", "fields: [{name: emial, value: redacted}]")
                .withEdits("target: {changeLog: log}")
                .withSchedule("* * * * *", null);
        assertSucceeded(schedule.run());
        environment.advanceClock(Duration.ofMinutes(1));
        setEmail("users", 3);

        assertFailed(schedule.run(), "RowsRejected", "CannotShape");

        assertThat(readTargetEmails()).isEmpty();
        List<String> loggedChanges = new ArrayList<>();
        new WideTableReader(instances.wide.target, "log").forEachRow(row -> loggedChanges.add(row.toString()));
        assertThat(loggedChanges)
                .anyMatch(change -> change.contains("value-of-users"))
                .noneMatch(change -> change.contains(EMAIL));
        assertThat(schedule.listRowIssues().get(0).reason()).contains("emial", "optional: true");
    }

    @ParameterizedTest
    @ValueSource(strings = {ONE_TABLE, ALL_TABLES})
    void skipsSearchInLaterInvocations(String source) {
        setEmail("users", 39);
        TestJob schedule = createJob(source, MASK, "settleTime: 1ms").withSchedule("* * * * *", null);
        assertSucceeded(schedule.run());
        LongAdder scanCount = countScans();
        environment.advanceClock(Duration.ofMinutes(1));

        assertSucceeded(schedule.run());

        assertThat(scanCount.sum()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {ONE_TABLE, ALL_TABLES})
    void skipsSearchInResumedRun(String source) {
        setEmail("users", 39);
        TestJob job = createJob(source, MASK, "mode: Continuous", "initialCopy: false");
        WorkerHandle first = job.start();
        first.waitForReason(Reason.CaughtUp);
        first.stop();
        LongAdder scanCount = countScans();

        job.start().waitForReason(Reason.CaughtUp);

        assertThat(scanCount.sum()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"value: redacted", "expression: '\"redacted\"'"})
    void replacesFieldWithComputedItemOfSameName(String definition) {
        setEmail("users", 0);
        environment.fillSource(20);
        String fields = "fields: [{name: email, %1$s}, {name: note, %1$s}]".formatted(definition);

        assertSucceeded(createJob(ALL_TABLES, fields, "verify: true").run());

        assertThat(readTargetEmails()).hasSize(40).containsOnly("redacted");
        assertThat(environment.readTargetRows())
                .map(point -> point.getFields().get("note").asString())
                .hasSize(20)
                .containsOnly("redacted");
    }

    @Test
    void replacesTagWithConstantIfKeyCollisionsAllowed() {
        environment.fillSource(40);

        assertSucceeded(createJob("fields: [{name: rack, value: x, role: Tag}]", "target: {allow: [KeyCollisions]}")
                .run());

        assertThat(environment.readTargetRows())
                .map(point -> point.getTimeseriesKey().getTags().get("rack"))
                .hasSize(40)
                .containsOnly("x");
    }

    private TestJob createJob(String... yaml) {
        return environment.createJob(yaml).withTiming(Timings.LONG_LEASES);
    }

    private String formatStopAtNow() {
        return "stopAt: '%s'".formatted(environment.advanceClock(Duration.ofSeconds(1)));
    }

    private void setEmail(String table, int id) {
        WideTestEnvironment.applyChanges(
                instances.wide.source,
                new RowUpdateChange(
                                table,
                                PrimaryKeyBuilder.createPrimaryKeyBuilder()
                                        .addPrimaryKeyColumn("id", PrimaryKeyValue.fromString("%04d".formatted(id)))
                                        .build())
                        .put("email", ColumnValue.fromString(EMAIL)));
    }

    private List<String> readTargetEmails() {
        List<String> emails = new ArrayList<>();
        new WideTableReader(instances.wide.target, "users")
                .forEachRow(row -> Stream.ofNullable(row.getLatestColumn("email"))
                        .forEach(cell -> emails.add(cell.getValue().asString())));
        return emails;
    }

    private LongAdder countScans() {
        LongAdder count = new LongAdder();
        environment.inject("GetRange", call -> {
            count.add(call.getTable().equals(MultiTableEnvironment.STATE_TABLE) ? 0 : 1);
            return Outcome.pass();
        });
        return count;
    }
}
