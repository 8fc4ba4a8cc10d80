package io.tablestoresync.worker.engine.connector;

import com.google.common.base.Ascii;
import io.tablestoresync.worker.tablestore.client.BatchSender;
import java.util.Collection;
import java.util.List;

/**
 * A row that the target will not take.
 *
 * @param index its number in the page
 * @param explanation the service's words, or empty where they quote a value
 */
public record RejectedRow(int index, RowKey key, String code, String explanation) {
    private static final int SHORTEST_QUOTE = 3;
    private static final int ENOUGH_TO_RECOGNISE = 8;

    /** For a row that the filter or the mappings cannot deal with. */
    public static RejectedRow ofTransformError(int row, RowKey key, String reason) {
        return new RejectedRow(row, key, "CannotShape", reason);
    }

    public static RejectedRow of(BatchSender.RowError error, DecodedRow row) {
        return of(
                error.row(),
                row.key(),
                error.error(),
                row.cells().stream()
                        .flatMap(cell -> Cell.shown(List.of(cell)).values().stream())
                        .toList());
    }

    public static RejectedRow of(int row, RowKey key, ServiceException error, Collection<?> values) {
        boolean quotesValue = values.stream()
                .map(value -> Ascii.truncate(value.toString(), ENOUGH_TO_RECOGNISE, ""))
                .anyMatch(value -> value.length() >= SHORTEST_QUOTE
                        && error.getServiceMessage().contains(value));
        return new RejectedRow(row, key, error.getCode(), quotesValue ? "" : error.getServiceMessage());
    }
}
