package io.tablestoresync.worker.app.selftest;

/** Service behaviour that the worker relies on but that is unverified on a real instance. See docs/reference/assumptions.md. */
public enum Assumption {
    OwnRequests("Requests that the worker signs and sends itself, without the SDK's client, are accepted."),

    WarmUp(
            "A new time series table accepts writes within 2 minutes, and until then returns errors that the worker retries."),
    BadPoint("A point that can never be written is rejected as invalid, not with a retryable error."),
    PointExpiry("A point's time to live is measured from its timestamp: an expired point is rejected or hidden,"
            + " and an unexpired one is kept."),
    ScanResumes("The splits of a scan cover each point once, and a scan token can be reused with a different limit."),
    SeriesIdentity(
            "A time series table has a stream from its creation, and a table recreated with the same name has a different stream."),

    StreamRetention("The stream of a time series table reports its retention period."),
    StreamDelay("A change can be read from the stream within 2 minutes."),
    StreamRecords("A write to a time series table produces one put record, with a timestamp within a minute of the"
            + " service's response time."),
    StreamReplay("An iterator can be reused with a different limit, and returns the same records in the same order."),
    StreamSeek("A seek to a timestamp skips no record at or after it, even if the stream was created later."),

    SeriesFullCopy("Edge-case points, encoded by the worker, are copied bit for bit in a full copy."),
    SeriesAttributes("Series attributes and series without points are copied."),
    SeriesStreamCopy("New and overwritten points are replicated bit for bit from the stream."),
    SeriesRepair("Verification finds differing points by key lookup, and repairs them."),

    CustomKeys("A table with custom series keys and field primary keys is created with the same schema, copied,"
            + " replicated and repaired."),
    LastpointIndex("A table with a lastpoint index, which shares its stream, is created with the same schema,"
            + " copied, replicated and repaired."),
    Conditions("In a batch, a write whose condition fails is reported for its own row and changes nothing."),
    BadRow("A cell whose version is out of range is rejected as invalid, not with a retryable error."),
    VersionRange("A read of a wide table accepts a version range together with a maximum version count."),
    TableErrors("Creating an existing table fails with an already-exists error, and a wide table cannot be"
            + " described as a time series table."),
    WideIdentity("A wide table recreated with the same name has a different creation time."),

    WideFullCopy(
            "Edge-case rows, old versions and rows too large for one write are copied bit for bit in a full copy."),
    WideStreamCopy("Puts, updates, and deletions of rows, columns and versions are replicated from the stream."),
    WideRepair("Verification finds differing rows by key lookup, and repairs them."),

    IndexedCopy(
            "A table with a secondary index is copied bit for bit, and the index can then be created from its description.");

    private final String statement;

    Assumption(String statement) {
        this.statement = statement;
    }

    public String getStatement() {
        return statement;
    }
}
