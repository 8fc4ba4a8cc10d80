package io.tablestoresync.worker.engine.state;

/** What a worker leases within a step: a split of either table, a shard, the series metadata, or the whole table. */
public record WorkUnit(Kind kind, int index) {
    public static final WorkUnit SINGLE = new WorkUnit(Kind.SINGLE, 0);
    public static final WorkUnit METADATA = new WorkUnit(Kind.METADATA, 0);

    public enum Kind {
        SINGLE,
        METADATA,
        SOURCE,
        TARGET
    }

    /** Whether it is a split or a shard. Only those are balanced between workers. */
    public boolean hasRows() {
        return kind == Kind.SOURCE || kind == Kind.TARGET;
    }

    /** Part of stored keys. */
    public String id() {
        return switch (kind) {
            case SINGLE -> "only";
            case METADATA -> "meta";
            case SOURCE -> "s" + index;
            case TARGET -> "t" + index;
        };
    }
}
