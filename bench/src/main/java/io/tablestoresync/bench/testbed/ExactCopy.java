package io.tablestoresync.bench.testbed;

import io.tablestoresync.bench.emulator.RowDigest;
import io.tablestoresync.bench.scenario.Sample;
import io.tablestoresync.bench.scenario.Scenario;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Accepts a sample only if the target received every source row exactly once, transformed as the job specifies. */
public final class ExactCopy {
    private static final Logger LOG = LoggerFactory.getLogger(ExactCopy.class);
    private static final int MAX_ATTEMPTS = 3;

    private ExactCopy() {}

    public static Sample measure(Testbed testbed, Scenario scenario) throws IOException, InterruptedException {
        for (int attempt = 1; ; attempt++) {
            Sample sample = testbed.run(scenario);
            // Read after the run, because a live load adds rows to the source.
            RowDigest source = testbed.getExpectedDigest(scenario);
            RowDigest.Comparison comparison = sample.written().compareWithSource(source);
            if (comparison == RowDigest.Comparison.EXACT) {
                return sample;
            }
            String difference = "the target received " + sample.written() + ", but the source has " + source;
            if (comparison == RowDigest.Comparison.MISMATCH || attempt == MAX_ATTEMPTS) {
                throw new IOException(difference);
            }
            // The SDK occasionally retries a successful put. That is harmless, but makes the digest inconclusive.
            LOG.warn("Running {} again: {}", scenario, difference);
        }
    }
}
