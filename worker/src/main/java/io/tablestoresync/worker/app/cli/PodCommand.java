package io.tablestoresync.worker.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.pod.ProbeRequest;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.app.ConnectionProbe;
import io.tablestoresync.worker.app.Worker;
import io.tablestoresync.worker.app.pod.MountedSecrets;
import io.tablestoresync.worker.app.pod.ProgressServer;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.state.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The entry point of worker and probe pods. Option defaults come from {@link PodContract}. */
@Command(name = "pod", hidden = true)
final class PodCommand implements Callable<Integer> {
    private static final Logger LOG = LoggerFactory.getLogger(PodCommand.class);
    private static final int MAX_TERMINATION_BYTES = 4096;

    enum Task {
        RUN,
        PROBE
    }

    @Parameters
    Task task = Task.RUN;

    @Option(names = "--request")
    Path requestFile = Path.of(PodContract.REQUEST_FILE);

    @Option(names = "--secrets")
    Path secretsDirectory = Path.of(PodContract.SECRETS_DIRECTORY);

    @Option(names = "--result")
    Path resultFile = Path.of(PodContract.TERMINATION_FILE);

    @Option(names = "--address")
    String address = "0.0.0.0";

    @Option(names = "--port")
    int port = PodContract.PORT;

    @Override
    public Integer call() throws IOException {
        MountedSecrets secrets = new MountedSecrets(secretsDirectory);
        if (task == Task.PROBE) {
            Report report = ConnectionProbe.probe(
                    Json.read(Files.readString(requestFile), ProbeRequest.class), secrets, TimingConfig.DEFAULT);
            writeResult(report);
            return report.phase() == Phase.SUCCEEDED ? PodContract.EXIT_DONE : PodContract.EXIT_FAILED;
        }
        RunRequest request = Json.read(Files.readString(requestFile), RunRequest.class);
        Version.logStart(request);
        String invocationId = requireNonNullElse(
                System.getenv(PodContract.JOB_UID_VARIABLE), UUID.randomUUID().toString());
        try (Worker worker = new Worker(request, invocationId, secrets, TimingConfig.DEFAULT);
                ProgressServer server = new ProgressServer(new InetSocketAddress(address, port), worker)) {
            LOG.info("Serving progress and metrics on port {}", server.getPort());

            return ShutdownHook.runWithHook(worker::stop, () -> writeResult(worker.run()));
        }
    }

    private int writeResult(Report report) {
        SummaryFormatter.formatSummary(report).forEach(report.phase() == Phase.FAILED ? LOG::error : LOG::info);
        String json = Json.write(report.truncateToFit(
                MAX_TERMINATION_BYTES, candidate -> Json.write(candidate).getBytes(UTF_8).length));
        try {
            Files.writeString(resultFile, json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return switch (report.phase()) {
            case SUCCEEDED, SKIPPED, PLANNED -> PodContract.EXIT_DONE;
            case SUSPENDED -> PodContract.EXIT_STOPPED;
            default -> report.reason() == Reason.Unreachable ? PodContract.EXIT_UNREACHABLE : PodContract.EXIT_FAILED;
        };
    }
}
