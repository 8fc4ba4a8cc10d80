package io.tablestoresync.worker.app.dataworks;

import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.TableOptions;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An imported wide table job runs where the script ran. The script lists the column {@code comment}, which no row has. */
class ImportedWideRunTest {
    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    @Test
    void keepsVersionsInATargetThatItCreates() {
        createSourceWithOldCells(3);

        WideTestEnvironment.assertSucceeded(runImportedScript("PutRow"));

        assertThat(wide.readTargetCells()).containsOnlyKeys(1L).containsValue(List.of("jobs@1=8", "jobs@0=7"));
    }

    @ParameterizedTest
    @CsvSource({"PutRow, 1", "UpdateRow, 1", "PutRow, 3"})
    void writesOldCellsToAnExistingTargetWithDefaultOptions(String writeMode, int sourceMaxVersions) {
        createSourceWithOldCells(sourceMaxVersions);
        WideTestEnvironment.createTable(wide.target, request -> request.setTableOptions(new TableOptions(-1, 1)));

        WideTestEnvironment.assertSucceeded(runImportedScript(writeMode));

        assertThat(wide.readTargetCells()).containsOnlyKeys(1L);
        assertThat(wide.readTargetCells().get(1L)).singleElement().asString().matches("jobs@[0-9]{9,}=8");
    }

    private void createSourceWithOldCells(int maxVersions) {
        WideTestEnvironment.createTable(
                wide.source, request -> request.getTableOptions().setMaxVersions(maxVersions));
        WideTestEnvironment.applyChanges(
                wide.source,
                WideTestEnvironment.buildRowPut(1)
                        .addColumn("jobs", WideTestEnvironment.toIntegerValue(7), WideTestEnvironment.BASE_VERSION),
                WideTestEnvironment.buildRowUpdate(1)
                        .put("jobs", WideTestEnvironment.toIntegerValue(8), WideTestEnvironment.BASE_VERSION + 1));
    }

    private Report runImportedScript(String writeMode) {
        String manifests = Importer.translate(
                ScriptFixtures.replaceText(ScriptFixtures.readFixture("editor.json"), "PutRow", writeMode),
                ScriptFixtures.NO_OPTIONS);
        return wide.environment
                .startWorker(
                        ScriptFixtures.parseRequestForEndpoint(manifests, wide.environment.emulator.getEndpoint()),
                        Timings.LONG_LEASES)
                .waitForResult();
    }
}
