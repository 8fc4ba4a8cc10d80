package io.tablestoresync.bench.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The resource usage of a group of processes, including JVM startup and JIT compilation.
 *
 * @param cpuSeconds user and system time of all the processes
 * @param peakRssMegabytes of the largest process
 */
public record ResourceUsage(double wallSeconds, double cpuSeconds, double peakRssMegabytes) {
    /** Runs the commands concurrently under GNU time, because /proc has no totals for a process that has exited. */
    public static ResourceUsage measure(List<Command> commands, Path directory)
            throws IOException, InterruptedException {
        List<ChildProcess> children = new ArrayList<>();
        List<Path> reports = new ArrayList<>();
        try {
            for (Command command : commands) {
                Path report = directory.resolve("process-" + reports.size() + ".time");
                children.add(Command.of("time", "--format=%e %U %S %M", "--output=" + report)
                        .withAll(command.arguments())
                        .start(directory.resolve("process-" + reports.size() + ".log")));
                reports.add(report);
            }
            for (ChildProcess child : children) {
                child.waitForSuccess();
            }
        } finally {
            children.forEach(ChildProcess::close);
        }
        ResourceUsage total = new ResourceUsage(0, 0, 0);
        for (Path report : reports) {
            total = total.combineConcurrent(parse(Files.readString(report)));
        }
        return total;
    }

    static ResourceUsage parse(String report) {
        double[] numbers = Arrays.stream(report.strip().split(" ", -1))
                .mapToDouble(Double::parseDouble)
                .toArray();
        return new ResourceUsage(numbers[0], numbers[1] + numbers[2], numbers[3] / 1024);
    }

    ResourceUsage combineConcurrent(ResourceUsage other) {
        return new ResourceUsage(
                Math.max(wallSeconds, other.wallSeconds),
                cpuSeconds + other.cpuSeconds,
                Math.max(peakRssMegabytes, other.peakRssMegabytes));
    }
}
