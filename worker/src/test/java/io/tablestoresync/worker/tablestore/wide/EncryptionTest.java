package io.tablestoresync.worker.tablestore.wide;

import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.describeTable;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.CreateTableRequest;
import com.alicloud.openservices.tablestore.model.SSEKeyType;
import com.alicloud.openservices.tablestore.model.SSESpecification;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.worker.fixture.MultiTableEnvironment;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rows of an encrypted source are written only to encrypted tables. */
@Execution(ExecutionMode.CONCURRENT)
class EncryptionTest {
    @RegisterExtension
    final MultiTableEnvironment instances = new MultiTableEnvironment();

    private final WideTestEnvironment wide = instances.wide;

    @BeforeEach
    void createSource() {
        MultiTableEnvironment.createWideTable(wide.source, TestEnvironment.TABLE, EncryptionTest::enableEncryption);
        MultiTableEnvironment.putRows(wide.source, TestEnvironment.TABLE, 0, 2);
    }

    @Test
    void encryptsCreatedChangeLog() {
        assertSucceeded(wide.createWindowJob(wide.environment.emulator.now(), "target: {changeLog: log}")
                .run());

        assertThat(isEncrypted("log")).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"mode: Full", "dryRun: true", "target: {writeMode: Replace}", "{mode: Verify, repair: true}"})
    void rejectsUnencryptedTargetUnlessAllowed(String yaml) {
        MultiTableEnvironment.createWideTable(wide.target, TestEnvironment.TABLE, table -> {});

        assertFailed(wide.createJob(yaml).run(), "UnencryptedTarget", "shanghai/cpu", "allow: [UnencryptedTarget]");
        assertThat(instances.listWriteRequests()).isEmpty();

        assertThat(wide.createJob(yaml, "target: {allow: [UnencryptedTarget]}")
                        .run()
                        .phase())
                .isIn(Phase.SUCCEEDED, Phase.PLANNED);
    }

    @Test
    void verifiesUnencryptedTarget() {
        MultiTableEnvironment.createWideTable(wide.target, TestEnvironment.TABLE, table -> {});

        assertFailed(wide.createJob("mode: Verify").run(), "VerificationFailed", "2 missing");
    }

    @Test
    void rejectsUnencryptedChangeLogUnlessAllowed() {
        instances.createWideSource("plain", 1);
        TestJob job = wide.createWindowJob(wide.environment.emulator.now(), "target: {changeLog: log}");
        assertSucceeded(
                job.withEdits("source: {table: plain}").withName("plain").run());
        assertThat(isEncrypted("log")).isFalse();
        instances.clearWriteRequests();

        assertFailed(job.withEdits("dryRun: true").run(), "UnencryptedTarget", "shanghai/log");
        assertFailed(job.run(), "UnencryptedTarget", "shanghai/log");
        assertThat(instances.listWriteRequests()).isEmpty();

        assertSucceeded(job.withEdits("target: {allow: [UnencryptedTarget]}").run());
    }

    @Test
    void encryptsMergedTargetThatUnencryptedSourceCreates() {
        instances.createWideSource("a_plain", 1);

        assertSucceeded(instances
                .createWildcardJob("target: {table: merged}", "fields: [{name: source, value: '${table}', role: Key}]")
                .run());

        assertThat(isEncrypted("merged")).isTrue();
        assertThat(instances.countTargetRows("merged")).isEqualTo(3);
    }

    @Test
    void encryptsSharedChangeLogThatUnencryptedSourceCreates() {
        instances.createWideSource("a_plain", 1);
        TestJob job = wide.createWindowJob(
                wide.environment.emulator.now(),
                "source: {table: null, tables: {include: ['*']}}",
                "target: {table: merged, changeLog: log}",
                "fields: [{name: source, value: '${table}', role: Key}]");

        assertSucceeded(job.run());

        assertThat(isEncrypted("log")).isTrue();
    }

    @Test
    void doesNotEncryptTargetOfUnrelatedSource() {
        instances.createWideSource("a_plain", 1);

        assertSucceeded(instances.createWildcardJob().run());

        assertThat(isEncrypted("a_plain")).isFalse();
    }

    private boolean isEncrypted(String table) {
        return describeTable(wide.target, table).getSseDetails().isEnable();
    }

    private static void enableEncryption(CreateTableRequest table) {
        table.setSseSpecification(new SSESpecification(true, SSEKeyType.SSE_KMS_SERVICE));
    }
}
