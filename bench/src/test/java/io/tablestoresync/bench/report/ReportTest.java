package io.tablestoresync.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.bench.emulator.RowDigest;
import io.tablestoresync.bench.scenario.Results;
import io.tablestoresync.bench.scenario.Sample;
import io.tablestoresync.bench.suite.ReplicasSuite;
import io.tablestoresync.bench.suite.SpeedSuite;
import io.tablestoresync.bench.suite.Suites;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    @Test
    void reportsStoredReplicasResultWithItsOwnTableCount(@TempDir Path directory) throws IOException {
        var suite = new ReplicasSuite(20);
        var replication = new Sample.Replication(4.5, 300, 200);
        var sample = new Sample(suite.getScenarios(1).get(0), new RowDigest(2_100, "aa"), 70, null, null, replication);
        var store = new ResultStore(directory);
        store.save(suite, new Results(1, "", List.of(sample)));

        assertThat(new Report(store).write())
                .containsPattern("Peak thread count, .*20 tables.* 300 .*missed")
                .containsPattern("Peak RSS, .*20 tables.* 200 MB .*requirement met")
                .contains("| 70.00 s | 200 MB | 300 | 4.50 s |");
    }

    @Test
    void keepsResultFileNamesAndDatasetFieldName(@TempDir Path directory) throws IOException {
        var suite = new SpeedSuite();
        var sample = new Sample(suite.getScenarios(1).get(0), new RowDigest(1, "aa"), 1, null);
        new ResultStore(directory).save(suite, new Results(1, "", List.of(sample)));

        assertThat(directory.resolve("speed.json"))
                .content()
                .contains("\"shape\" : \"STANDARD\"")
                .doesNotContain("profile");
        assertThat(String.join(" ", new Suites()))
                .isEqualTo(
                        "speed latency memory verify small cluster shapes scaling lag idle backlog wide shaping tables replicas modes");
    }
}
