package io.tablestoresync.emulator.client;

import com.alicloud.openservices.tablestore.ClientConfiguration;
import com.alicloud.openservices.tablestore.SyncClient;
import com.alicloud.openservices.tablestore.model.NoRetryStrategy;
import java.util.Map;

/** SDK clients that send each request exactly once. Retries are disabled because the SDK's can lose failed rows. */
public final class PlainClients {
    private PlainClients() {}

    public static SyncClient connect(String endpoint, String keyId, String secret, String instance) {
        return disablePooling(new SyncClient(endpoint, keyId, secret, instance, createConfiguration()));
    }

    public static ClientConfiguration createConfiguration() {
        var configuration = new ClientConfiguration();
        configuration.setIoThreadCount(1);
        configuration.setRetryStrategy(new NoRetryStrategy());
        configuration.setEnableResponseContentMD5Checking(true);
        return configuration;
    }

    /**
     * Disables connection reuse. The SDK validates a pooled connection after starting a request on it. If the response
     * has already arrived, it reports "Connection closed" for a request that was applied. New connections are not
     * validated in that way.
     */
    public static SyncClient disablePooling(SyncClient client) {
        client.setExtraHeaders(Map.of("Connection", "close"));
        return client;
    }
}
