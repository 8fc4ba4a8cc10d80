package io.tablestoresync.bench.emulator;

import io.tablestoresync.bench.process.ChildProcess;
import io.tablestoresync.bench.process.Command;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Collection;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An emulator on loopback, in a separate process so that its CPU time is measured separately. */
public final class EmulatorProcess implements AutoCloseable {
    private static final Pattern LISTENING = Pattern.compile("listening on \\S+:(\\d+)\\R");

    private final ChildProcess process;
    private final String port;

    public EmulatorProcess(Path jar, Collection<Dataset> datasets, int keyCount, Certificate certificate, Path log)
            throws IOException, InterruptedException {
        Stream<AccessKey> keys = IntStream.range(0, keyCount).mapToObj(AccessKey::ofWorker);
        Stream<String> tableArguments = datasets.stream().flatMap(dataset -> dataset.toEmulatorArguments().stream());
        process = Command.ofJdkTool("java")
                .with("-XX:+UseParallelGC", "-Xms1g", "-jar", jar, "--port=0", "--set=tableQuota=10000")
                .with("--instance=" + Dataset.SOURCE_INSTANCE, "--instance=" + Dataset.TARGET_INSTANCE)
                .withAll(keys.map(AccessKey::toArgument).toList())
                .withAll(tableArguments.toList())
                .withAll(certificate.toEmulatorArguments())
                .start(log);
        port = process.waitForOutput(LISTENING);
    }

    public URI getHttpEndpoint() {
        return URI.create("http://127.0.0.1:" + port);
    }

    public URI getHttpsEndpoint() {
        return URI.create("https://127.0.0.1:" + port);
    }

    @Override
    public void close() {
        process.close();
    }
}
