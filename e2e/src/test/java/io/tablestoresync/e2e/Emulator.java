package io.tablestoresync.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;

/** The chart's emulator in one namespace, with the instances {@code source} and {@code target}. */
record Emulator(Kubectl kubectl) {
    static final String NAME = "tablestore-emulator";
    static final String KEY_ID = "emulator";
    static final String KEY_SECRET = "emulator-secret";

    /** Starts a dedicated emulator with {@code source/cpu}, which is deleted with the namespace. */
    static Emulator startIn(Kubectl kubectl) {
        String manifests = Installation.HELM
                .with("template", Installation.NAME, Installation.CHART, "--namespace=" + kubectl.namespace())
                .with("--show-only=templates/emulator.yaml", "--values=-")
                .with("--set=emulator.generate={source/cpu=10000},emulator.resources.requests.cpu=100m")
                .run(Installation.getValues());
        kubectl.runWithInput(manifests, "create", "--filename=-");
        Emulator emulator = new Emulator(kubectl);
        Polling.waitUntil(() -> emulator.hasTable("source/cpu"));
        return emulator;
    }

    String getEndpoint() {
        return "http://%s.%s.svc:9400".formatted(NAME, kubectl.namespace());
    }

    /** Compares the emulator's digests of all keys and values, which is cheap. */
    void assertSameRows(String source, String target, long rowCount) {
        JsonNode copy = get("tables/target/" + target);
        assertThat(copy.path("rows").asLong()).isEqualTo(rowCount);
        assertThat(copy.required("digest"))
                .isEqualTo(get("tables/source/" + source).required("digest"));
    }

    /** Compares both tables through the official SDK, including series attributes. */
    void assertCopied(String source, String target, long rowCount) {
        assertThat(run("compare", "source/" + source, "target/" + target)).startsWith("equal: " + rowCount + " rows");
    }

    /** Runs an emulator client command in the emulator's pod. */
    String run(String command, String... operands) {
        return kubectl.commandLine()
                .with("exec", "deployment/" + NAME, "--")
                .with("java", "-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
                .with("-cp", "@/app/jib-classpath-file", "@/app/jib-main-class-file", command)
                .with("--endpoint=http://127.0.0.1:9400", "--access-key=" + KEY_ID + ":" + KEY_SECRET)
                .with(operands)
                .run("");
    }

    /** {@code table} is a path such as {@code source/cpu}. */
    long countRows(String table) {
        return get("tables/" + table).path("rows").asLong();
    }

    boolean hasTable(String table) {
        return kubectl.tryRun("", "get", "--raw=" + getControlPath("tables/" + table))
                        .exitCode()
                == 0;
    }

    JsonNode get(String request) {
        return kubectl.getRaw(getControlPath(request));
    }

    void post(String request) {
        kubectl.runWithInput("{}", "create", "--raw=" + getControlPath(request), "--filename=-");
    }

    void delete(String request) {
        kubectl.run("delete", "--raw=" + getControlPath(request));
    }

    private String getControlPath(String request) {
        return "/api/v1/namespaces/%s/services/%s:9400/proxy/control/%s".formatted(kubectl.namespace(), NAME, request);
    }
}
