package io.tablestoresync.bench.process;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ResourceUsageTest {
    @Test
    void sumsOnlyCpuTimeOfConcurrentProcesses() {
        ResourceUsage both = ResourceUsage.parse("10.00 3.50 0.50 204800\n")
                .combineConcurrent(ResourceUsage.parse("12.00 1.00 0.25 102400\n"));

        assertThat(both).isEqualTo(new ResourceUsage(12, 5.25, 200));
    }
}
