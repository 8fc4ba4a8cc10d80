package io.tablestoresync.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.MoreCollectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReleaseArchiveIT {
    @TempDir
    Path directory;

    @Test
    void launcherRunsFromAnyDirectoryThroughSymlinks() throws Exception {
        Path archive;
        try (Stream<Path> built = Files.list(Path.of("target"))) {
            archive = built.filter(file -> file.toString().endsWith(".tar.gz")).collect(MoreCollectors.onlyElement());
        }
        Path home = Files.createDirectory(directory.resolve("my tools"));
        runProcess("tar", "-xzf", archive.toAbsolutePath().toString(), "-C", home.toString(), "--strip-components=1");
        Files.createSymbolicLink(directory.resolve("first"), Path.of("my tools/bin/tablestore-sync"));
        String launcher = Files.createSymbolicLink(directory.resolve("second"), Path.of("first"))
                .toString();

        assertThat(runProcess(launcher, "--version")).matches("tablestore-sync [0-9]\\S+\n");
        assertThat(runProcess(launcher, "validate", "-f", "my tools/config/samples"))
                .contains("SyncJob cpu is valid");
    }

    private String runProcess(String... command) throws IOException, InterruptedException {
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().remove("JAVA_TOOL_OPTIONS");
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
