package io.tablestoresync.bench.emulator;

import io.tablestoresync.bench.process.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A temporary certificate for 127.0.0.1. One file is both the emulator's key store and its clients' trust store. */
public record Certificate(Path store) {
    private static final String PASSWORD = "temporary";

    public static Certificate createIn(Path directory) throws IOException, InterruptedException {
        Path store = directory.resolve("loopback.p12");
        Command.ofJdkTool("keytool")
                .with("-genkeypair", "-keyalg", "RSA", "-keysize", "2048", "-validity", "7")
                .with("-dname", "CN=127.0.0.1", "-ext", "san=ip:127.0.0.1")
                .with("-keystore", store, "-storepass", PASSWORD)
                .run(directory.resolve("keytool.log"));
        return new Certificate(store);
    }

    public List<String> getTrustOptions() {
        return List.of("-Djavax.net.ssl.trustStore=" + store, "-Djavax.net.ssl.trustStorePassword=" + PASSWORD);
    }

    List<String> toEmulatorArguments() {
        return List.of("--tls-keystore=" + store, "--tls-password=" + PASSWORD);
    }
}
