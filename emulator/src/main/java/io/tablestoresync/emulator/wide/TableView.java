package io.tablestoresync.emulator.wide;

import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.google.common.collect.Streams;
import io.tablestoresync.emulator.service.RequestContext;
import io.tablestoresync.emulator.service.ServiceException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A wide table or a secondary index, as one request reads it.
 *
 * @param expiryFilter returns the unexpired part of a stored row
 */
record TableView(
        List<OtsInternalApi.PrimaryKeySchema> keys, RowStore rows, Function<WideRow, Optional<WideRow>> expiryFilter) {
    static TableView open(String name, RequestContext context) {
        if (context.findTable(NameValidator.checkTableName(name), WideTable.class)
                .isPresent()) {
            return context.getReadyTable(name, WideTable.class).createView(context.now());
        }
        WideTable base =
                context.instance().findIndexOwner(name, WideTable.class).orElseThrow(ServiceException::noSuchTable);
        return SecondaryIndex.buildView(
                name, base.getDefinition(), open(base.getIdentity().name(), context));
    }

    Optional<WideRow> getRow(RowKey key) {
        return rows.get(validateKey(key)).flatMap(expiryFilter);
    }

    Iterator<WideRow> scanRange(RowKey start, RowKey end, boolean backward) {
        int comparison = validateKey(start).compareTo(validateKey(end));
        require(backward || comparison < 0, "Begin key must less than end key in FORWARD");
        require(!backward || comparison > 0, "Begin key must more than end key in BACKWARD");
        return Streams.stream(rows.scanRange(start, end, backward))
                .map(expiryFilter)
                .filter(Optional::isPresent)
                .map(Optional::orElseThrow)
                .iterator();
    }

    Iterator<WideRow> scanAll() {
        return scanRange(createBound(PrimaryKeyValue.INF_MIN), createBound(PrimaryKeyValue.INF_MAX), false);
    }

    Optional<WideRow> findRowAfter(RowKey key) {
        return Streams.stream(scanRange(key, createBound(PrimaryKeyValue.INF_MAX), false))
                .filter(row -> row.key().compareTo(key) > 0)
                .findFirst();
    }

    private RowKey createBound(PrimaryKeyValue infinite) {
        return new RowKey(keys.stream()
                .map(column -> Cells.createKeyCell(column.getName(), infinite))
                .toList());
    }

    private RowKey validateKey(RowKey key) {
        require(!key.hasPlaceholder(), "The auto-increment placeholder is invalid in a read.");
        TableDefinition.checkKey(key, keys);
        return key;
    }
}
