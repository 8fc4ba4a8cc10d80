package io.tablestoresync.bench.testbed;

import io.tablestoresync.bench.emulator.RowDigest;
import io.tablestoresync.bench.scenario.Sample;
import io.tablestoresync.bench.scenario.Scenario;
import java.io.IOException;

/** An environment that runs scenarios against an emulator. */
public interface Testbed extends AutoCloseable {
    /** Performs the untimed setup without which the first run of {@code scenario} is slower than the second. */
    void warmUp(Scenario scenario) throws IOException, InterruptedException;

    /** Copies once, into an existing and empty target. {@link ExactCopy} validates the result. */
    Sample run(Scenario scenario) throws IOException, InterruptedException;

    /** The digest of the target after a correct copy. */
    RowDigest getExpectedDigest(Scenario scenario) throws IOException, InterruptedException;

    @Override
    void close();
}
