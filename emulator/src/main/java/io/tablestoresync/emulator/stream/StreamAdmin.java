package io.tablestoresync.emulator.stream;

import io.tablestoresync.emulator.service.RequestContext;
import io.tablestoresync.emulator.service.Service;
import io.tablestoresync.emulator.service.TablePath;
import java.time.Duration;
import java.util.List;

/** Triggers the stream changes that the service makes on its own and that no API call can request. */
public record StreamAdmin(Service service) {
    public List<String> listOpenShards(TablePath path) {
        return getStream(path).listOpenShards();
    }

    public void splitShard(TablePath path, String shardId) {
        getStream(path).splitShard(shardId, service.createContext(path).nowMicros());
    }

    public void mergeShards(TablePath path, String shardId, String adjacentShardId) {
        long nowMicros = service.createContext(path).nowMicros();
        getStream(path).mergeShards(shardId, adjacentShardId, nowMicros);
    }

    public void stepClockBack(TablePath path, String shardId, Duration clockLag) {
        getStream(path).stepClockBack(shardId, clockLag);
    }

    public void dropShard(TablePath path, String shardId) {
        getStream(path).dropShard(shardId);
    }

    public void recreateStream(TablePath path) {
        RequestContext context = service.createContext(path);
        long createdMicros = context.instance().newCreationMicros(context.nowMicros());
        getStream(path).recreate(createdMicros, context.settings().initialShards());
    }

    private ChangeStream getStream(TablePath path) {
        return service.getInstance(path)
                .getTable(path.table(), StreamedTable.class)
                .getStream();
    }
}
