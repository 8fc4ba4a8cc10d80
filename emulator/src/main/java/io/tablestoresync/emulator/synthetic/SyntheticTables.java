package io.tablestoresync.emulator.synthetic;

import static com.google.common.base.Preconditions.checkArgument;

import io.tablestoresync.emulator.point.KeySchema;
import io.tablestoresync.emulator.service.RequestContext;
import io.tablestoresync.emulator.service.Service;
import io.tablestoresync.emulator.service.TableIdentity;
import io.tablestoresync.emulator.service.TablePath;
import io.tablestoresync.emulator.store.DiscardingSink;
import io.tablestoresync.emulator.store.MemoryStore;
import io.tablestoresync.emulator.store.RowSink;
import io.tablestoresync.emulator.store.RowSource;
import io.tablestoresync.emulator.stream.ChangeStream;
import io.tablestoresync.emulator.stream.StreamId;
import io.tablestoresync.emulator.timeseries.TimeseriesTable;
import io.tablestoresync.emulator.wide.DiscardingRowStore;
import io.tablestoresync.emulator.wide.WideTable;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The initial tables of an emulator: generated, discarding, or both. */
public final class SyntheticTables {
    /** A stream must be older than its records. */
    private static final long BACKLOG_STREAM_AGE_MICROS = TimeUnit.DAYS.toMicros(1);

    private final Map<TablePath, DataProfile> profiles = new LinkedHashMap<>();
    private final Map<TablePath, Long> generatedRowCounts = new HashMap<>();
    private final Map<TablePath, Integer> backlogShardCounts = new HashMap<>();
    private final Set<TablePath> discardingTables = new HashSet<>();

    public void addGeneratedTable(TablePath path, long rowCount, DataProfile profile) {
        checkArgument(rowCount > 0, "%s must have at least one row", path);
        profiles.put(path, profile);
        generatedRowCounts.put(path, rowCount);
    }

    /** If the table is also generated, the profile passed to {@link #addGeneratedTable} applies. */
    public void addDiscardingTable(TablePath path, DataProfile profile) {
        profiles.putIfAbsent(path, profile);
        discardingTables.add(path);
    }

    public void addBacklog(TablePath path, int shardCount) {
        checkArgument(shardCount > 0, "the backlog of %s must have at least one shard", path);
        backlogShardCounts.put(path, shardCount);
    }

    public void createTables(Service service, BacklogWindow window) {
        for (TablePath path : backlogShardCounts.keySet()) {
            checkArgument(generatedRowCounts.containsKey(path), "%s must be generated to have a backlog", path);
        }
        profiles.forEach((path, profile) -> createTable(path, profile, window, service.createContext(path)));
    }

    private void createTable(TablePath path, DataProfile profile, BacklogWindow window, RequestContext context) {
        TableIdentity identity = context.instance().newIdentity(path.table(), context.nowMicros(), Instant.MIN);
        context.addTable(
                profile == DataProfile.WIDE
                        ? createWideTable(path, identity, window, context)
                        : createTimeseriesTable(path, profile, identity, window, context));
    }

    private TimeseriesTable createTimeseriesTable(
            TablePath path, DataProfile profile, TableIdentity identity, BacklogWindow window, RequestContext context) {
        Long rowCount = generatedRowCounts.get(path);
        RowSource source = rowCount == null
                ? new MemoryStore(KeySchema.DEFAULT, identity.salt())
                : new GeneratedSource(rowCount, profile, identity.salt());
        RowSink sink = discardingTables.contains(path) ? new DiscardingSink() : null;
        ChangeStream stream = createStream(path, identity, context);
        var table =
                new TimeseriesTable(identity, profile.buildTableMeta(path.table()), List.of(), source, sink, stream);
        if (backlogShardCounts.containsKey(path) && source instanceof GeneratedSource generated) {
            Backlog.appendAll(stream, window, new PointBacklogFactory(generated, table.getLog())::createBacklog);
        }
        return table;
    }

    private WideTable createWideTable(
            TablePath path, TableIdentity identity, BacklogWindow window, RequestContext context) {
        var generated = new GeneratedRowStore(generatedRowCounts.getOrDefault(path, 0L));
        boolean discards = discardingTables.contains(path);
        var request = GeneratedRowStore.buildCreateRequest(path.table());
        var table = new WideTable(identity, request, discards ? new DiscardingRowStore(generated) : generated);
        if (discards) {
            context.instance().getDiscardingTableNames().add(path.table());
        }
        if (backlogShardCounts.containsKey(path)) {
            table.attachStream(createStream(path, identity, context));
            Backlog.appendAll(table.getStream(), window, keys -> generated.createBacklog(path.table(), keys));
        }
        return table;
    }

    private ChangeStream createStream(TablePath path, TableIdentity identity, RequestContext context) {
        Integer shardCount = backlogShardCounts.get(path);
        long ageMicros = shardCount == null ? 0 : BACKLOG_STREAM_AGE_MICROS;
        var id = new StreamId(path.table(), identity.createdMicros() - ageMicros);
        return new ChangeStream(id, shardCount == null ? context.settings().initialShards() : shardCount);
    }
}
