package io.tablestoresync.worker.engine.memory;

import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.Selection;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ChangeLogWriter;
import io.tablestoresync.worker.engine.connector.Connector;
import io.tablestoresync.worker.engine.connector.RowPipeline;
import io.tablestoresync.worker.engine.connector.TableAdmin;
import io.tablestoresync.worker.engine.connector.TableCatalog;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.connector.TableHandle;

/** A minimal connector for one pair of tables, and the example for writing another. */
record MemoryConnector(MemoryTable source, MemoryTable target) implements Connector {
    @Override
    public Connector forTables(TableRef sourceRef, TableRef targetRef) {
        if (!sourceRef.equals(source.ref()) || !targetRef.equals(target.ref())) {
            throw new IllegalArgumentException("unknown pair of tables: " + sourceRef + " and " + targetRef);
        }
        return this;
    }

    @Override
    public Connector withOwnQueues() {
        return this;
    }

    @Override
    public TableAdmin createAdmin(CopyConfig copy, TableDescriptor descriptor) {
        return new MemoryAdmin(descriptor, source, target);
    }

    @Override
    public ChangeLogWriter createChangeLog(CopyConfig copy, TableDescriptor descriptor) {
        return null;
    }

    @Override
    public TableCatalog openCatalog(boolean listingRequired, CancellationToken cancellation) {
        throw new UnsupportedOperationException("source.tables is not supported");
    }

    @Override
    public RowPipeline<?> openRaw(TableHandle table, TableDescriptor descriptor, CopyConfig copy, Selection selection) {
        MemoryTable rawTable = table.equals(source) ? source : target;
        return new MemoryAdmin(descriptor, rawTable, rawTable).createPipeline(descriptor);
    }
}
