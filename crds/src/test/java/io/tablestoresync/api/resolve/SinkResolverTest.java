package io.tablestoresync.api.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tablestoresync.api.spec.WriteMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SinkResolverTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            mode: Verify, target: {writeMode: Replace}                                                   | needs a snapshot
            mode: Incremental, window: {from: '2026-01-01T00:00:00Z', to: '2026-01-02T00:00:00Z'}, target: {writeMode: Replace} | needs a snapshot
            mode: Continuous, initialCopy: false, target: {writeMode: Replace}                           | needs a snapshot
            source: {measurement: m}, target: {writeMode: Replace}                                       | PartialReplace
            mode: Continuous, target: {writeMode: InsertOnly}                                            | is for mode: Full
            target: {changeLog: log}                                                                     | changes are read from the stream
            """)
    void rejectsOptionsThatLoseData(String overlay, String problem) {
        assertThatThrownBy(() -> Resolver.check(Specs.parseSyncJob(overlay)))
                .isInstanceOf(InvalidSpecException.class)
                .hasMessageContaining(problem);
    }

    @Test
    void acceptsPartialReplaceIfAllowed() {
        ResolvedJob job = Resolver.resolve(Specs.createJobRequest(
                "source: {measurement: m}, target: {writeMode: Replace, allow: [PartialReplace]}"));

        assertThat(job.copy().sink().mode()).isEqualTo(WriteMode.REPLACE);
    }
}
