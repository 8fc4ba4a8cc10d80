package io.tablestoresync.bench.launch;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.util.stream.Collectors.joining;

import io.tablestoresync.bench.process.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A worker jar in the layout of the release archive, so that the launcher script supplies the JVM options. */
public record WorkerInstallation(Path script, Path javaHome) {
    /** Installs {@code jar} and this checkout's launcher script in {@code directory}. */
    public static WorkerInstallation create(Path jar, Path java, Path directory) throws IOException {
        Path source = Path.of(System.getProperty("project.root", "."), "worker/src/dist/bin/tablestore-sync");
        Path script = Files.createDirectories(directory.resolve("bin")).resolve(source.getFileName());
        Files.copy(source, script, COPY_ATTRIBUTES);
        Files.createSymbolicLink(
                Files.createDirectories(directory.resolve("lib")).resolve("tablestore-sync.jar"), jar.toRealPath());
        return new WorkerInstallation(script, java.toRealPath().resolve("../..").normalize());
    }

    /** Both env and the script call exec, so the started process is the JVM itself. */
    Command buildCommand(List<String> extraJvmOptions) {
        // Unlike JAVA_OPTS, JDK_JAVA_OPTIONS supports quoted paths that contain spaces.
        String quotedOptions =
                extraJvmOptions.stream().map(option -> '"' + option + '"').collect(joining(" "));
        return Command.of("env", "JAVA_HOME=" + javaHome, "JAVA_OPTS=", "JDK_JAVA_OPTIONS=" + quotedOptions, script);
    }
}
