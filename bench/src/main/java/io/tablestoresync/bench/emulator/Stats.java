package io.tablestoresync.bench.emulator;

import java.util.Map;

/** The emulator's CPU time since it started, and its request counters since the last reset. */
public record Stats(double cpuSeconds, Map<String, Volume> operations, Map<String, Volume> tables) {
    private static final String STATE_TABLE = Dataset.TARGET_INSTANCE + "/tablestore_sync_state";
    private static final Volume NONE = new Volume(0, 0);

    public record Volume(long requests, long bytes) {}

    public long getPutBytes(DataProfile profile) {
        String operation = profile == DataProfile.WIDE ? "BatchWriteRow" : "PutTimeseriesData";
        return operations.getOrDefault(operation, NONE).bytes();
    }

    public long getRequestCount() {
        return operations.values().stream().mapToLong(Volume::requests).sum();
    }

    public long getStateRequestCount() {
        return tables.getOrDefault(STATE_TABLE, NONE).requests();
    }
}
