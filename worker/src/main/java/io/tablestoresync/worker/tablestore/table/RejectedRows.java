package io.tablestoresync.worker.tablestore.table;

import com.google.common.base.Ascii;
import io.tablestoresync.worker.engine.connector.DecodedRow;
import io.tablestoresync.worker.engine.connector.RejectedRow;
import io.tablestoresync.worker.engine.connector.RowKey;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.tablestore.codec.DisplayValues;
import java.util.Collection;
import java.util.List;

/** Converts row errors to {@link RejectedRow}s, without a service message that quotes one of the row's values. */
public final class RejectedRows {
    private static final int MIN_QUOTE_LENGTH = 3;
    private static final int COMPARED_PREFIX_LENGTH = 8;

    private RejectedRows() {}

    public static RejectedRow of(int index, ServiceException error, DecodedRow row) {
        var values = row.cells().stream().flatMap(cell -> DisplayValues.toMap(List.of(cell)).values().stream());
        return of(index, row.key(), error, values.toList());
    }

    public static RejectedRow of(int index, RowKey key, ServiceException error, Collection<?> values) {
        boolean quotesValue = values.stream()
                .map(value -> Ascii.truncate(value.toString(), COMPARED_PREFIX_LENGTH, ""))
                .anyMatch(prefix -> prefix.length() >= MIN_QUOTE_LENGTH
                        && error.getServiceMessage().contains(prefix));
        return new RejectedRow(index, key, error.getCode(), quotesValue ? "" : error.getServiceMessage());
    }
}
