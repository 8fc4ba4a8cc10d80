package io.tablestoresync.bench.emulator;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;

/** A client of the emulator's control endpoint. */
public final class ControlClient {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final URI endpoint;

    public ControlClient(URI endpoint) {
        this.endpoint = endpoint;
    }

    public RowDigest getDigest(String tablePath) throws IOException, InterruptedException {
        return JSON.readValue(send("GET", "tables/" + tablePath), RowDigest.class);
    }

    public RowDigest getDigest(String instance, Dataset dataset, boolean withVersions)
            throws IOException, InterruptedException {
        List<RowDigest> digests = new ArrayList<>();
        for (String table : dataset.getTableNames()) {
            digests.add(getDigest(instance + "/" + table + "?versions=" + withVersions));
        }
        return RowDigest.combine(digests);
    }

    public Stats getStats() throws IOException, InterruptedException {
        return JSON.readValue(send("GET", "stats"), Stats.class);
    }

    public void deleteTable(String tablePath) throws IOException, InterruptedException {
        send("DELETE", "tables/" + tablePath);
    }

    /** Resets the request counters and the discarding tables. */
    public void reset() throws IOException, InterruptedException {
        send("POST", "reset");
    }

    public void setLatencyAndRateLimit(int latencyMillis, int ratePerKey) throws IOException, InterruptedException {
        send("POST", "settings?latency=" + latencyMillis + "ms&ratePerKey=" + ratePerKey);
    }

    public Window getBacklogWindow() throws IOException, InterruptedException {
        return JSON.readValue(send("GET", "backlog"), Window.class);
    }

    public void startLoad(String tablePath, int rowsPerSecond) throws IOException, InterruptedException {
        send("POST", "load/" + tablePath + "?rowsPerSecond=" + rowsPerSecond + "&duration=24h");
    }

    public void stopLoad(String tablePath) throws IOException, InterruptedException {
        send("DELETE", "load/" + tablePath);
    }

    public Lag getLag(String tablePath) throws IOException, InterruptedException {
        return JSON.readValue(send("GET", "lag/" + tablePath), Lag.class);
    }

    public void resetLag(String tablePath) throws IOException, InterruptedException {
        send("DELETE", "lag/" + tablePath);
    }

    private String send(String method, String path) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(endpoint.resolve("/control/" + path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException("the emulator rejected " + request + ": " + response.body());
        }
        return response.body();
    }
}
