package io.tablestoresync.bench.testbed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.tablestoresync.bench.emulator.RowDigest;
import io.tablestoresync.bench.scenario.Program;
import io.tablestoresync.bench.scenario.Sample;
import io.tablestoresync.bench.scenario.Scenario;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExactCopyTest {
    private static final Scenario SCENARIO = Scenario.ofStandardTable(Program.CLI, 1_000);
    private static final RowDigest SOURCE = new RowDigest(1_000, "aa");
    private static final RowDigest WITH_DUPLICATES = new RowDigest(1_200, "bb");

    @Test
    void acceptsExactCopy() throws Exception {
        assertThat(measure(SOURCE).written()).isEqualTo(SOURCE);
    }

    @Test
    void failsWithoutRetryOnChangedValues() {
        assertThatIOException().isThrownBy(() -> measure(new RowDigest(1_000, "bb"), SOURCE));
    }

    @Test
    void failsWithoutRetryOnMissingRows() {
        assertThatIOException().isThrownBy(() -> measure(new RowDigest(999, "aa"), SOURCE));
    }

    @Test
    void retriesRunWithDuplicateRows() throws Exception {
        assertThat(measure(WITH_DUPLICATES, SOURCE).written()).isEqualTo(SOURCE);
    }

    @Test
    void failsAfterMaxAttemptsWithDuplicateRows() {
        assertThatIOException().isThrownBy(() -> measure(WITH_DUPLICATES, WITH_DUPLICATES, WITH_DUPLICATES, SOURCE));
    }

    private static Sample measure(RowDigest... written) throws IOException, InterruptedException {
        return ExactCopy.measure(new ScriptedTestbed(List.of(written).iterator()), SCENARIO);
    }

    private record ScriptedTestbed(Iterator<RowDigest> written) implements Testbed {
        @Override
        public void warmUp(Scenario scenario) {}

        @Override
        public Sample run(Scenario scenario) {
            return new Sample(scenario, written.next(), 1, null);
        }

        @Override
        public RowDigest getExpectedDigest(Scenario scenario) {
            return SOURCE;
        }

        @Override
        public void close() {}
    }
}
