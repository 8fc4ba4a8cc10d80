package io.tablestoresync.worker.tablestore;

import com.google.common.collect.Sets;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.connector.TableHandle;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.tablestore.client.TableClient;
import io.tablestoresync.worker.tablestore.timeseries.TimeSeriesAdminClient;
import io.tablestoresync.worker.tablestore.wide.WideAdminClient;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;

/** A Tablestore table of either kind. */
public record TablestoreTable(TableClient table) implements TableHandle {
    @Override
    public TableRef ref() {
        return table.ref();
    }

    @Override
    public Optional<TableDescriptor> describe(TableKind kind, CancellationToken cancellation) {
        Optional<? extends TableDescriptor> descriptor = switch (kind) {
            case TIME_SERIES -> new TimeSeriesAdminClient(table).describe(cancellation);
            case WIDE -> new WideAdminClient(table).describe(cancellation);
        };
        return descriptor.map(TableDescriptor.class::cast);
    }

    /**
     * The response of one kind's API for a table of the other kind is undocumented, and either API may be unavailable.
     */
    @Override
    public Optional<TableDescriptor> detect(TableKind likelyKind, CancellationToken cancellation) {
        List<ServiceException> errors = new ArrayList<>();
        for (TableKind kind : Sets.union(EnumSet.of(likelyKind), EnumSet.allOf(TableKind.class))) {
            try {
                Optional<TableDescriptor> descriptor = describe(kind, cancellation);
                if (descriptor.isPresent()) {
                    return descriptor;
                }
            } catch (ServiceException e) {
                if (!e.getKind().isCallUnavailable()) {
                    throw e;
                }
                errors.add(e);
            }
        }
        if (errors.isEmpty()) {
            return Optional.empty();
        }
        throw errors.get(0);
    }

    @Override
    public Instant now() {
        return table.client().getServiceTime().now();
    }

    @Override
    public void startGracePeriod(Duration remaining, boolean acceptsWrites) {
        table.gracePeriod().start(remaining);
        if (acceptsWrites) {
            table.gracePeriod().recordWrite();
        }
    }

    TablestoreTable withRef(TableRef ref) {
        return new TablestoreTable(table.withTable(ref));
    }

    TablestoreTable withOwnQueue() {
        return new TablestoreTable(table.withOwnQueue());
    }
}
