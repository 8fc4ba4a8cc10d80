package io.tablestoresync.bench.emulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;

/**
 * Fetches a table's pages so that the emulator caches their checksums. It bypasses the SDK client, which would take
 * several times as long because it decodes the rows.
 */
public final class PageWarmer {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final URI endpoint;

    public PageWarmer(URI endpoint) {
        this.endpoint = endpoint;
    }

    /** Page boundaries depend on {@code splitCount}, so it must match that of the measured program. */
    public void warm(Dataset dataset, int splitCount) throws IOException, InterruptedException {
        var splitRequest = Timeseries.SplitTimeseriesScanTaskRequest.newBuilder()
                .setTableName(dataset.getTableName())
                .setSplitCountHint(splitCount)
                .build();
        var splitResponse = Timeseries.SplitTimeseriesScanTaskResponse.parseFrom(
                send("SplitTimeseriesScanTask", splitRequest.toByteArray()));
        for (var split : splitResponse.getSplitInfosList()) {
            var scan = Timeseries.ScanTimeseriesDataRequest.newBuilder()
                    .setTableName(dataset.getTableName())
                    .setSupportedTableVersion(1)
                    .setSplitInfo(split);
            Timeseries.ScanTimeseriesDataResponse page;
            do {
                page = Timeseries.ScanTimeseriesDataResponse.parseFrom(
                        send("ScanTimeseriesData", scan.build().toByteArray()));
                scan.setToken(page.getNextToken());
            } while (page.hasNextToken());
        }
    }

    @SuppressWarnings("deprecation") // The protocol requires MD5.
    private byte[] send(String operation, byte[] body) throws IOException, InterruptedException {
        Map<String, String> headers = new TreeMap<>(Map.of(
                "x-ots-accesskeyid", AccessKey.DEFAULT.id(),
                "x-ots-apiversion", "2015-12-31",
                "x-ots-contentmd5", toBase64(Hashing.md5().hashBytes(body)),
                "x-ots-date", Instant.now().toString(),
                "x-ots-instancename", Dataset.SOURCE_INSTANCE));
        var request = HttpRequest.newBuilder(endpoint.resolve("/" + operation))
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        headers.forEach(request::header);
        request.header("x-ots-signature", computeSignature(operation, headers));
        HttpResponse<byte[]> response = http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        if (response.statusCode() != 200) {
            throw new IOException("the emulator rejected " + operation + ": " + new String(response.body(), UTF_8));
        }
        return response.body();
    }

    private static String computeSignature(String operation, Map<String, String> sortedHeaders) {
        var text = new StringBuilder("/" + operation + "\nPOST\n\n");
        sortedHeaders.forEach((name, value) -> text.append(name + ":" + value + "\n"));
        return toBase64(
                Hashing.hmacSha1(AccessKey.DEFAULT.secret().getBytes(UTF_8)).hashString(text, UTF_8));
    }

    private static String toBase64(HashCode hash) {
        return Base64.getEncoder().encodeToString(hash.asBytes());
    }
}
