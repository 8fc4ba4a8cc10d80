package io.tablestoresync.bench.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The current thread count of a process, and its peak RSS since it started, from /proc/PID/status. */
public record ProcessStatus(long threadCount, double peakRssMegabytes) {
    public static ProcessStatus read(long pid) throws IOException {
        return parse(Files.readString(Path.of("/proc/" + pid + "/status")));
    }

    static ProcessStatus parse(String status) throws IOException {
        return new ProcessStatus(parseField(status, "Threads"), parseField(status, "VmHWM") / 1024.0);
    }

    private static long parseField(String status, String name) throws IOException {
        Matcher field = Pattern.compile("(?m)^" + name + ":\\s+(\\d+)").matcher(status);
        if (!field.find()) {
            throw new IOException("/proc/PID/status has no " + name + " field; the process has probably exited");
        }
        return Long.parseLong(field.group(1));
    }
}
