package io.tablestoresync.bench.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class ProcessStatusTest {
    @Test
    void parsesThreadCountAndPeakRss() throws IOException {
        assertThat(ProcessStatus.parse("VmPeak:\t 999999 kB\nVmHWM:\t  204800 kB\nVmRSS:\t 1024 kB\nThreads:\t42\n"))
                .isEqualTo(new ProcessStatus(42, 200));
    }

    @Test
    void rejectsStatusOfExitedProcess() {
        assertThatIOException()
                .isThrownBy(() -> ProcessStatus.parse("State:\tZ (zombie)\nThreads:\t1\n"))
                .withMessageContaining("VmHWM");
    }
}
