package io.tablestoresync.emulator.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
    private static final String SERVE_ARGUMENTS =
            "--port 0 --access-key id:secret --instance source --instance target ";

    private final StringWriter output = new StringWriter();
    private final ExecutorService server = Executors.newSingleThreadExecutor();

    @AfterEach
    void stopServer() {
        server.shutdownNow();
    }

    @Test
    void fillsAndCompares() {
        String client = " --endpoint " + startServer("--set emptyPageEvery=2") + " --access-key id:secret ";
        assertThat(runCommand("fill" + client + "source/cpu=30")).isZero();
        assertThat(runCommand("fill" + client + "target/cpu=29")).isZero();
        assertThat(runCommand("compare" + client + "source/cpu target/cpu")).isEqualTo(1);
        assertThat(output.toString()).contains("NOT equal: 30 rows, 1 missing");
        assertThat(runCommand("fill" + client + "target/cpu=30")).isZero();
        assertThat(runCommand("compare" + client + "source/cpu target/cpu")).isZero();
        assertThat(runCommand("compare" + client + "source/cpu target/absent")).isEqualTo(2);
    }

    @Test
    void fillsAndComparesSeveralTablesOfBothKinds() {
        String client = " --endpoint " + startServer("--set pageRows=7") + " --access-key id:secret ";
        assertThat(runCommand("fill" + client + "source/a=30:wide target/x=29:wide source/b=5 target/y=5"))
                .isZero();

        assertThat(runCommand("compare" + client + "source/a target/x source/b target/y"))
                .isEqualTo(1);

        assertThat(output.toString())
                .containsPattern("NOT equal: 30 rows, 1 missing.* target/x")
                .containsPattern("\nequal: 5 rows.* target/y");
        assertThat(runCommand("compare" + client + "source/a target/x source/b"))
                .isEqualTo(2);
    }

    @Test
    void servesHttps(@TempDir Path directory) throws Exception {
        File keyStore = directory.resolve("keys.p12").toFile();
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Process keytoolProcess = new ProcessBuilder(
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=test",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        keyStore.toString(),
                        "-storepass",
                        "password")
                .start();
        assertThat(keytoolProcess.waitFor()).isZero();
        String endpoint = startServer(
                "--generate source/cpu=12:short-series --tls-keystore " + keyStore + " --tls-password password");

        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(KeyStore.getInstance(keyStore, "password".toCharArray()));
        var tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        var client = HttpClient.newBuilder()
                .sslContext(tls)
                .version(HttpClient.Version.HTTP_1_1)
                .build();
        assertThat(endpoint).startsWith("https://127.0.0.1:");
        for (String url : List.of(endpoint, endpoint.replace("https", "http"))) {
            var request = HttpRequest.newBuilder(URI.create(url + "/control/tables/source/cpu"))
                    .build();
            assertThat(client.send(request, HttpResponse.BodyHandlers.ofString())
                            .body())
                    .contains("\"rows\":12");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "--generate source/cpu, needs a row count",
        "--generate source/cpu=1:round, unknown profile",
        "--discard elsewhere/cpu, unknown instance",
        "--backlog source/cpu=2, must be generated",
        "--latency soon, expected a duration",
        "--access-key id, expected ID:SECRET",
        "--instance x, instance name"
    })
    void rejectsInvalidArguments(String arguments, String expectedMessage) {
        assertThat(runCommand(SERVE_ARGUMENTS + arguments)).isEqualTo(2);
        assertThat(output.toString()).contains(expectedMessage);
    }

    private String startServer(String arguments) {
        server.execute(() -> runCommand(SERVE_ARGUMENTS + arguments));
        await().until(() -> output.toString().endsWith("\n"));
        assertThat(output.toString()).startsWith("listening on ");
        return output.toString().replace("listening on ", "").strip();
    }

    private int runCommand(String arguments) {
        var writer = new PrintWriter(output, true);
        return Main.createCommandLine()
                .setOut(writer)
                .setErr(writer)
                .execute(Splitter.on(' ').splitToStream(arguments).toArray(String[]::new));
    }
}
