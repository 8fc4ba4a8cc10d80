package io.tablestoresync.bench.launch;

import com.google.common.base.Strings;
import io.tablestoresync.bench.emulator.AccessKey;
import io.tablestoresync.bench.emulator.Dataset;
import io.tablestoresync.bench.emulator.Window;
import io.tablestoresync.bench.process.Command;
import io.tablestoresync.bench.scenario.Program;
import io.tablestoresync.bench.sdkloop.SdkLoop;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** An installation of DataX, started with the options of its Python launcher. */
public record DataX(Path home, String java) {
    /** The tuning that gave DataX the most rows per CPU-second on two cores. */
    private static final Map<String, Object> TUNED_WRITER = Map.of("batchWriteCount", 200, "concurrencyWrite", 16);

    private static final Map<String, Object> TUNED_CORE = Map.of(
            "transport", Map.of("channel", Map.of("capacity", 8_192), "exchanger", Map.of("bufferSize", 1_024)),
            "container", Map.of("job", Map.of("sleepInterval", 100)));

    public static Optional<DataX> fromEnvironment() {
        String java = System.getenv().getOrDefault("DATAX_JAVA", "java");
        return Optional.ofNullable(Strings.emptyToNull(System.getenv("DATAX_HOME")))
                .map(home -> new DataX(Path.of(home).toAbsolutePath(), java));
    }

    Command buildCommand(Launch launch) throws IOException {
        boolean tuned = launch.scenario().program() == Program.DATAX_TUNED;
        return Command.of(java, "-server", "-Xms1g", "-Xmx1g")
                .withAll(tuned ? List.of("-XX:+UseSerialGC") : List.of())
                .with("-Dfile.encoding=UTF-8", "-Djava.security.egd=file:///dev/urandom", "-Ddatax.home=" + home)
                .with("-Dloglevel=info", "-Dlog.file.name=" + launch.jobName())
                .with("-Dlogback.configurationFile=" + home.resolve("conf/logback.xml"))
                .with("-Dlogback.statusListenerClass=ch.qos.logback.core.status.NopStatusListener")
                .with("-classpath", home.resolve("lib") + "/*", "com.alibaba.datax.core.Engine")
                .with("-mode", "standalone", "-jobid", "-1")
                .with("-job", launch.writeJson("datax.json", buildJob(launch, tuned)));
    }

    private static Map<String, Object> buildJob(Launch launch, boolean tuned) {
        var reader = launch.window()
                .map(window -> buildStreamReader(launch, window))
                .orElseGet(() -> buildTablePlugin("otsreader", launch, Dataset.SOURCE_INSTANCE, Map.of()));
        var writer = buildTablePlugin("otswriter", launch, Dataset.TARGET_INSTANCE, tuned ? TUNED_WRITER : Map.of());
        // Without an error limit, DataX reports success even if it drops rows.
        var setting = Map.of("speed", Map.of("channel", SdkLoop.SPLIT_COUNT), "errorLimit", Map.of("record", 0));
        var job = Map.of("setting", setting, "content", List.of(Map.of("reader", reader, "writer", writer)));
        return tuned ? Map.of("job", job, "core", TUNED_CORE) : Map.of("job", job);
    }

    private static Map<String, Object> buildStreamReader(Launch launch, Window window) {
        return buildPlugin(
                "otsstreamreader",
                launch,
                Dataset.SOURCE_INSTANCE,
                Map.of(
                        "dataTable", launch.getTableName(),
                        // Unique per run, so that no run reads the checkpoints of another.
                        "statusTable", launch.jobName().replace('-', '_'),
                        "startTimestampMillis", Instant.parse(window.from()).toEpochMilli(),
                        "endTimestampMillis", Instant.parse(window.to()).toEpochMilli(),
                        "mode", "single_version_and_update_only"));
    }

    private static Map<String, Object> buildTablePlugin(
            String name, Launch launch, String instance, Map<String, Object> tuning) {
        Map<String, Object> parameters = new TreeMap<>(tuning);
        parameters.put("table", launch.getTableName());
        parameters.put("newVersion", "true");
        parameters.put("mode", "normal");
        return buildPlugin(name, launch, instance, parameters);
    }

    private static Map<String, Object> buildPlugin(
            String name, Launch launch, String instance, Map<String, Object> pluginParameters) {
        Map<String, Object> parameters = new TreeMap<>(pluginParameters);
        parameters.put("endpoint", launch.endpoint().toString());
        parameters.put("accessId", AccessKey.DEFAULT.id());
        parameters.put("accessKey", AccessKey.DEFAULT.secret());
        parameters.put("instanceName", instance);
        DataXColumns columns = DataXColumns.of(launch.scenario().dataset());
        parameters.putAll(instance.equals(Dataset.SOURCE_INSTANCE) ? columns.reader() : columns.writer());
        return Map.of("name", name, "parameter", parameters);
    }
}
