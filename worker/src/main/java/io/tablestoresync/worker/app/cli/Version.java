package io.tablestoresync.worker.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.tablestoresync.api.pod.RunRequest;
import java.io.IOException;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;

/** The product version. It is read from a resource, because the container image has no jar manifest. */
final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() throws IOException {
        return new String[] {"tablestore-sync " + readVersion()};
    }

    static void logStart(RunRequest request) throws IOException {
        LoggerFactory.getLogger(Version.class)
                .atInfo()
                .addKeyValue("version", readVersion())
                .addKeyValue("namespace", request.namespace())
                .addKeyValue("name", request.name())
                .log("Starting tablestore-sync");
    }

    private static String readVersion() throws IOException {
        return Resources.toString(Resources.getResource("tablestore-sync-version.txt"), UTF_8)
                .strip();
    }
}
