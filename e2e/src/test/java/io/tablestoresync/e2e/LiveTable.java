package io.tablestoresync.e2e;

/** A source table that the emulator writes to on request. */
record LiveTable(Emulator emulator, String name) {
    static LiveTable fill(TestNamespace namespace, int rowCount) {
        LiveTable table = new LiveTable(Installation.EMULATOR, "live_" + namespace.table);
        table.emulator.run("fill", table.getPath() + "=" + rowCount);
        return table;
    }

    void startWriting() {
        emulator.post("load/" + getPath() + "?rowsPerSecond=100&duration=1h");
        waitForMoreRows();
    }

    void stopWriting() {
        emulator.delete("load/" + getPath());
    }

    void writeRows() {
        startWriting();
        stopWriting();
    }

    void waitForMoreRows() {
        long before = countRows();
        Polling.waitUntil(this::countRows, rowCount -> rowCount != before);
    }

    void splitShard() {
        emulator.post("split-shard/%s?shard=%s"
                .formatted(
                        getPath(),
                        emulator.get("shards/" + getPath()).at("/open/0").asText()));
    }

    long countRows() {
        return emulator.countRows(getPath());
    }

    private String getPath() {
        return "source/" + name;
    }
}
