package io.tablestoresync.bench.emulator;

/** A fake access key, valid only for an emulator. */
public record AccessKey(String id, String secret) {
    public static final AccessKey DEFAULT = ofWorker(0);

    /** The emulator limits the rate of each key, so each worker has its own. */
    public static AccessKey ofWorker(int worker) {
        return new AccessKey("bench" + worker, "bench-secret");
    }

    public String toArgument() {
        return "--access-key=" + id + ":" + secret;
    }
}
