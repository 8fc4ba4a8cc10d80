package io.tablestoresync.bench.suite;

import java.util.Iterator;
import java.util.List;
import picocli.CommandLine;

/** Every suite, in the order of the report. An instance iterates over their names, for the CLI help. */
public final class Suites implements Iterable<String> {
    public static final List<Suite> ALL = List.of(
            new SpeedSuite(),
            new LatencySuite(),
            new MemorySuite(),
            new VerifySuite(),
            new SmallSuite(),
            new ClusterSuite(),
            new DataProfilesSuite(),
            new ScalingSuite(),
            ContinuousSuite.LAG,
            ContinuousSuite.IDLE,
            new BacklogSuite(),
            new WideSuite(),
            new TransformSuite(),
            new TablesSuite(),
            new ReplicasSuite(ReplicasSuite.MAX_TABLE_COUNT),
            new ModesSuite());

    public static Suite parse(String name) {
        return ALL.stream()
                .filter(suite -> suite.getName().equals(name))
                .findFirst()
                .orElseThrow(() -> new CommandLine.TypeConversionException(
                        "unknown suite '" + name + "'; choose from " + String.join(", ", new Suites())));
    }

    @Override
    public Iterator<String> iterator() {
        return ALL.stream().map(Suite::getName).iterator();
    }
}
