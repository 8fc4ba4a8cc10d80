package io.tablestoresync.worker.tablestore;

import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.Selection;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.api.resolve.TransformConfig;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.connector.ChangeLogWriter;
import io.tablestoresync.worker.engine.connector.Connector;
import io.tablestoresync.worker.engine.connector.MemoryBudget;
import io.tablestoresync.worker.engine.connector.RowPipeline;
import io.tablestoresync.worker.engine.connector.TableAdmin;
import io.tablestoresync.worker.engine.connector.TableCatalog;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.connector.TableHandle;
import io.tablestoresync.worker.tablestore.timeseries.TimeSeriesDescriptor;
import io.tablestoresync.worker.tablestore.timeseries.TimeSeriesTableAdmin;
import io.tablestoresync.worker.tablestore.wide.ChangeLog;
import io.tablestoresync.worker.tablestore.wide.Encryption;
import io.tablestoresync.worker.tablestore.wide.WideDescriptor;
import io.tablestoresync.worker.tablestore.wide.WideTableAdmin;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies between two Tablestore tables of the same kind. */
public record TablestoreConnector(
        TablestoreTable source, TablestoreTable target, MemoryBudget memoryBudget, TimingConfig timing)
        implements Connector {
    @Override
    public Connector forTables(TableRef sourceRef, TableRef targetRef) {
        return new TablestoreConnector(source.withRef(sourceRef), target.withRef(targetRef), memoryBudget, timing);
    }

    @Override
    public Connector withOwnQueues() {
        return new TablestoreConnector(
                source.withOwnQueue(), target.withOwnQueue(), memoryBudget.forMemberTable(), timing);
    }

    @Override
    public TableAdmin createAdmin(CopyConfig copy, TableDescriptor descriptor) {
        return switch (descriptor.kind()) {
            case TIME_SERIES ->
                new TimeSeriesTableAdmin(
                        copy, (TimeSeriesDescriptor) descriptor, source.table(), target.table(), memoryBudget);
            case WIDE ->
                new WideTableAdmin(copy, (WideDescriptor) descriptor, source.table(), target.table(), memoryBudget);
        };
    }

    @Override
    public @Nullable ChangeLogWriter createChangeLog(CopyConfig copy, TableDescriptor descriptor) {
        TableRef log = copy.sink().changeLog();
        Encryption encryption = new Encryption(copy, descriptor);
        return log == null
                ? null
                : new ChangeLog(target.table().withTable(log), copy.source(), encryption, memoryBudget, timing);
    }

    @Override
    public TableCatalog openCatalog(boolean listingRequired, CancellationToken cancellation) {
        return new TablestoreCatalog(source.table(), listingRequired, cancellation);
    }

    @Override
    public RowPipeline<?> openRaw(TableHandle table, TableDescriptor descriptor, CopyConfig copy, Selection selection) {
        TablestoreTable rawTable = table.equals(source) ? source : target;
        CopyConfig unmapped = new CopyConfig(
                copy.mode(),
                rawTable.ref(),
                copy.target(),
                selection,
                List.of(),
                TransformConfig.NONE,
                copy.sink(),
                null,
                null,
                false);
        return new TablestoreConnector(rawTable, rawTable, memoryBudget, timing)
                .createAdmin(unmapped, descriptor)
                .createPipeline(descriptor);
    }
}
