package io.tablestoresync.worker.engine.memory;

import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.RowPipeline;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.connector.TableAdmin;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import java.util.List;

/** There is one schema, so every check passes. The write mode Replace is not supported. */
record MemoryAdmin(TableDescriptor source, MemoryTable sourceTable, MemoryTable targetTable) implements TableAdmin {
    @Override
    public RowPipeline<MemoryBatch> createPipeline(TableDescriptor target) {
        return new RowPipeline<>(
                sourceTable,
                sourceTable,
                new MemoryFormat(),
                targetTable,
                targetTable,
                new MemoryLookup(sourceTable, targetTable),
                null);
    }

    @Override
    public TableDescriptor deriveTarget() {
        return new MemoryDescriptor("");
    }

    @Override
    public TableDescriptor createTarget(TableDescriptor expected, CancellationToken cancellation) {
        return targetTable.create();
    }

    @Override
    public List<String> listUncopiedFeatures(CancellationToken cancellation) {
        return List.of();
    }

    @Override
    public void checkTarget(TableDescriptor target) {}

    @Override
    public void checkRows(TableDescriptor target, SourceTime since, CancellationToken cancellation) {}

    @Override
    public void finalizeTarget(TableDescriptor expected, TableDescriptor created, CancellationToken cancellation) {}

    @Override
    public TableDescriptor raiseRetention(TableDescriptor target) {
        return target;
    }

    @Override
    public void updateRetention(TableDescriptor current, TableDescriptor raised, CancellationToken cancellation) {}

    @Override
    public String serializeDefinition(TableDescriptor target, CancellationToken cancellation) {
        throw new UnsupportedOperationException("Replace is not supported");
    }

    @Override
    public TableDescriptor parseDefinition(String serialized) {
        throw new UnsupportedOperationException("Replace is not supported");
    }

    @Override
    public void dropTarget(CancellationToken cancellation) {
        throw new UnsupportedOperationException("Replace is not supported");
    }
}
