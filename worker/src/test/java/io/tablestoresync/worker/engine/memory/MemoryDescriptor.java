package io.tablestoresync.worker.engine.memory;

import io.tablestoresync.api.expression.Column;
import io.tablestoresync.worker.engine.connector.RetentionOptions;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.engine.connector.TimeToLive;
import java.util.List;
import java.util.Set;

/** All tables have the same schema and a stream, and keep their rows forever. */
record MemoryDescriptor(String identity) implements TableDescriptor {
    @Override
    public TableKind kind() {
        return TableKind.WIDE;
    }

    @Override
    public String streamId() {
        return identity;
    }

    @Override
    public long streamSinceMicros() {
        return 0;
    }

    @Override
    public long createdMillis() {
        return 0;
    }

    @Override
    public TimeToLive timeToLive() {
        return TimeToLive.FOREVER;
    }

    @Override
    public RetentionOptions getRetention() {
        return new RetentionOptions(timeToLive().seconds(), 1);
    }

    @Override
    public List<String> indexNames() {
        return List.of();
    }

    @Override
    public Set<Column> listDeclaredColumns() {
        return Set.of();
    }

    @Override
    public boolean hasDeletes() {
        return true;
    }

    @Override
    public boolean isEncrypted() {
        return false;
    }

    @Override
    public int getMaxNameLength() {
        return 255;
    }

    @Override
    public TableDescriptor asCreated() {
        return this;
    }
}
