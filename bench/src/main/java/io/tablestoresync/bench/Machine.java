package io.tablestoresync.bench;

import com.sun.management.OperatingSystemMXBean;
import io.tablestoresync.bench.process.Command;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

/** Describes the hardware and JVM of a measurement. */
public final class Machine {
    private Machine() {}

    public static String describeHardware() throws IOException {
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return "%s cores of %s, %s GB"
                .formatted(Runtime.getRuntime().availableProcessors(), readProcessorName(), memory >> 30);
    }

    static String readJavaVersion(String java, Path log) throws IOException, InterruptedException {
        Command.of(java, "-version").run(log);
        return Files.readAllLines(log).stream()
                .filter(line -> line.contains(" version "))
                .findFirst()
                .orElse(java);
    }

    private static String readProcessorName() throws IOException {
        return Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(System.getProperty("os.arch"));
    }
}
