package io.tablestoresync.bench.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SampleStatsTest {
    @Test
    void computesMedianOfUnsortedValues() {
        assertThat(SampleStats.of(List.of(90.0, 1.0, 2.0))).contains(new SampleStats(2, 1, 90));
    }

    @Test
    void interpolatesMedianOfEvenCount() {
        assertThat(SampleStats.of(List.of(4.0, 1.0, 2.0, 9.0))).contains(new SampleStats(3, 1, 9));
    }

    @Test
    void returnsEmptyWithoutValues() {
        assertThat(SampleStats.of(List.of())).isEmpty();
    }

    @Test
    void computesRatioRangeOverAllPairs() {
        assertThat(new SampleStats(12, 8, 16).divideBy(new SampleStats(3, 2, 4)))
                .isEqualTo(new SampleStats(4, 2, 8));
    }
}
