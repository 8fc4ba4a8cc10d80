package io.tablestoresync.bench.launch;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.tablestoresync.bench.emulator.Window;
import io.tablestoresync.bench.scenario.Scenario;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * One execution of a scenario.
 *
 * @param jobName unique, so that no run reads the state of another
 * @param directory an empty directory for the job's files and logs
 * @param jvmOptions the trust store options for the endpoint; no tuning options
 * @param window the time range of the backlog in the stream, or empty for a snapshot
 */
public record Launch(
        Scenario scenario,
        String jobName,
        URI endpoint,
        Path directory,
        List<String> jvmOptions,
        Optional<Window> window) {
    private static final ObjectWriter JSON = new ObjectMapper().writerWithDefaultPrettyPrinter();

    /** Creates a directory in {@code parent}, and uses its name as the job name. */
    public static Launch prepare(Scenario scenario, URI endpoint, Path parent, List<String> jvmOptions)
            throws IOException {
        Path directory = Files.createTempDirectory(parent, "bench-");
        return new Launch(
                scenario, directory.getFileName().toString(), endpoint, directory, jvmOptions, Optional.empty());
    }

    public Launch withWindow(Window backlog) {
        return new Launch(scenario, jobName, endpoint, directory, jvmOptions, Optional.of(backlog));
    }

    String getTableName() {
        return scenario.dataset().getTableName();
    }

    Path writeJson(String name, Object content) throws IOException {
        return Files.writeString(directory.resolve(name), JSON.writeValueAsString(content));
    }
}
