package io.tablestoresync.worker.tablestore;

import static io.tablestoresync.worker.tablestore.table.AdminClient.callIgnoring;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.ListTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.ListTableResponse;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.ListTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.ListTimeseriesTableResponse;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.connector.TableCatalog;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.tablestore.client.ApiRequest;
import io.tablestoresync.worker.tablestore.client.InstanceClient.Decoder;
import io.tablestoresync.worker.tablestore.client.TableClient;
import io.tablestoresync.worker.tablestore.timeseries.TimeSeriesDescriptor;
import io.tablestoresync.worker.tablestore.wide.WideAdminClient;
import io.tablestoresync.worker.tablestore.wide.WideDescriptor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of an instance's tables. Either listing API may include tables of the other kind, and indexes. Tables are
 * described sequentially and only once, because an instance allows ten such calls per second.
 */
public final class TablestoreCatalog implements TableCatalog {
    /** The hidden first key column of a lastpoint index. It is not a valid column name for a user table. */
    private static final String HIDDEN_KEY = "_#h";

    private final TableClient anyTable;
    private final CancellationToken cancellation;
    private final Map<String, TableKind> listedKinds = new TreeMap<>();
    private final Map<String, Optional<TableDescriptor>> descriptorCache = new HashMap<>();
    private final Set<String> unsupportedNames = new HashSet<>();
    private final List<String> notes = new ArrayList<>();
    private boolean listingComplete = true;

    /** {@code anyTable} identifies the instance. A job that names all its tables needs no permission to list them. */
    public TablestoreCatalog(TableClient anyTable, boolean listingRequired, CancellationToken cancellation) {
        this.anyTable = anyTable;
        this.cancellation = cancellation;
        try {
            var request = new ApiRequest("ListTable", "", ListTableRequest.getDefaultInstance());
            anyTable.send(request, Decoder.of(ListTableResponse.parser()), cancellation)
                    .getTableNamesList()
                    .forEach(name -> listedKinds.put(name, TableKind.WIDE));
        } catch (ServiceException e) {
            if (listingRequired || !e.getKind().isCallUnavailable()) {
                throw e;
            }
            listingComplete = false;
        }
        try {
            var request = new ApiRequest("ListTimeseriesTable", "", ListTimeseriesTableRequest.getDefaultInstance());
            // The response holds each table's key schema, and one unknown key type must not hide the other tables.
            anyTable.sendWithPartialParsing(request, ListTimeseriesTableResponse.parser(), cancellation)
                    .getTableMetasList()
                    .forEach(table -> listedKinds.put(table.getTableName(), TableKind.TIME_SERIES));
        } catch (ServiceException e) {
            // A region may not support time series. After a denial, the existing tables are unknown.
            if (!e.getKind().isCallUnavailable() || (listingRequired && e.getKind() == ErrorKind.DENIED)) {
                throw e;
            }
            listingComplete = false;
            if (listingRequired) {
                notes.add("Time series tables were not listed, because ListTimeseriesTable was rejected with %s."
                        .formatted(e.getCode()));
            }
        }
        listedKinds.keySet().removeIf(name -> name.contains("#"));
    }

    @Override
    public Set<String> getListedNames() {
        return listedKinds.keySet();
    }

    @Override
    public @Nullable String getNote() {
        return notes.isEmpty() ? null : String.join(" ", notes);
    }

    @Override
    public boolean contains(String table) {
        try {
            return listedKinds.containsKey(table)
                    || (!listingComplete && (describe(table).isPresent() || unsupportedNames.contains(table)));
        } catch (ServiceException e) {
            if (!e.getKind().isCallUnavailable()) {
                throw e;
            }
            return e.getKind() == ErrorKind.DENIED;
        }
    }

    /** Also empty if the description cannot be decoded, which the table's own run reports. */
    private Optional<TableDescriptor> describe(String name) {
        return descriptorCache.computeIfAbsent(name, key -> {
            try {
                return new TablestoreTable(anyTable.withTableName(name))
                        .detect(listedKinds.getOrDefault(name, TableKind.TIME_SERIES), cancellation);
            } catch (RunFailure e) {
                if (e.getReason() != Reason.UnsupportedTable) {
                    throw e;
                }
                unsupportedNames.add(name);
                return Optional.empty();
            }
        });
    }

    @Override
    public Optional<TableDescriptor> describeIfAllowed(String name) {
        return callIgnoring(ErrorKind::isCallUnavailable, () -> describe(name)).flatMap(descriptor -> descriptor);
    }

    /** An index is described like a wide table. Only its base table, which may be any table, identifies it. */
    @Override
    public Set<String> findIndexes(Collection<String> names) {
        Map<String, Optional<TableDescriptor>> candidates = new TreeMap<>();
        Set<String> indexes = new TreeSet<>();
        for (String name : names) {
            Optional<TableDescriptor> table = describeNames(name);
            if (table.orElse(null) instanceof WideDescriptor wide
                    && wide.getKeyNames().indexOf(HIDDEN_KEY) == 0) {
                indexes.add(name);
            } else if (!(table.orElse(null) instanceof TimeSeriesDescriptor)) {
                candidates.put(name, table);
            }
        }
        if (!candidates.isEmpty()) {
            for (String name : listedKinds.keySet()) {
                describeNames(name).ifPresent(baseTable -> indexes.addAll(findIndexes(name, baseTable, candidates)));
            }
        }
        return indexes;
    }

    private Set<String> findIndexes(
            String baseTableName, TableDescriptor baseTable, Map<String, Optional<TableDescriptor>> candidates) {
        Set<String> indexes = new TreeSet<>(baseTable.indexNames());
        indexes.retainAll(candidates.keySet());
        candidates.forEach((name, candidate) -> {
            if (baseTable instanceof WideDescriptor table
                    && candidate.orElse(null) instanceof WideDescriptor index
                    && index.isLastpointIndexOf(table)
                    && indexes.add(name)) {
                // The owner's description omits the index, so the notes of its own run cannot name it.
                notes.add("Lastpoint index %s of %s is not copied.".formatted(name, baseTableName));
            }
        });
        return indexes;
    }

    /** Only names in the result are reliable: the indexes of an unsupported wide table must be recognised too. */
    private Optional<TableDescriptor> describeNames(String name) {
        return describeIfAllowed(name)
                .or(() -> unsupportedNames.contains(name) && listedKinds.get(name) == TableKind.WIDE
                        ? new WideAdminClient(anyTable.withTableName(name)).describeUnvalidated(cancellation)
                        : Optional.empty());
    }
}
