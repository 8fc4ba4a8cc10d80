package io.tablestoresync.bench.launch;

import io.tablestoresync.bench.emulator.AccessKey;
import io.tablestoresync.bench.process.Command;
import io.tablestoresync.bench.sdkloop.SdkLoop;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Writes the input files of a launch, and builds the commands that run it on this machine.
 *
 * @param java the executable for the SDK loop
 */
public record Launcher(String java, WorkerInstallation worker, Optional<DataX> dataX) {
    public List<Command> buildCommands(Launch launch) throws IOException {
        return switch (launch.scenario().program()) {
            case CLI -> List.of(buildCliCommand(launch));
            case PODS -> buildPodCommands(launch);
            case SDK_LOOP -> List.of(buildSdkLoopCommand(launch));
            case DATAX_TUNED, DATAX_AS_SHIPPED -> List.of(dataX.orElseThrow().buildCommand(launch));
            case CLUSTER -> throw new IllegalArgumentException(launch.scenario() + " needs a cluster");
        };
    }

    private Command buildCliCommand(Launch launch) throws IOException {
        var manifests = new Manifests(launch);
        return worker.buildCommand(launch.jvmOptions())
                .with("run", "-f", manifests.writeDataSources(AccessKey.DEFAULT), "-f", manifests.writeSyncJob())
                .with("-o", "json");
    }

    private List<Command> buildPodCommands(Launch launch) throws IOException {
        var manifests = new Manifests(launch);
        Path request = manifests.writePodRequest();
        List<Command> pods = new ArrayList<>();
        for (int pod = 0; pod < launch.scenario().workers(); pod++) {
            pods.add(worker.buildCommand(launch.jvmOptions())
                    .with("pod", "run", "--request", request, "--address", "127.0.0.1", "--port", 0)
                    .with("--secrets", manifests.writePodSecrets(AccessKey.ofWorker(pod)))
                    .with("--result", launch.directory().resolve("result-" + pod + ".json")));
        }
        return pods;
    }

    private Command buildSdkLoopCommand(Launch launch) {
        return Command.of(java, "-XX:+UseParallelGC", "-Xms1g", "-Xmx1g")
                // The SDK's HTTP client times out waiting for its first response over TLS 1.3.
                .with("-Djdk.tls.client.protocols=TLSv1.2")
                .withAll(launch.jvmOptions())
                .with("-classpath", System.getProperty("java.class.path"), SdkLoop.class.getName())
                .with(launch.endpoint(), launch.getTableName());
    }
}
