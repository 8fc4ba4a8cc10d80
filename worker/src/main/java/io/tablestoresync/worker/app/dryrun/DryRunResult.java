package io.tablestoresync.worker.app.dryrun;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.base.Ascii;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.TableStatus;
import io.tablestoresync.worker.engine.connector.DecodedRow;
import io.tablestoresync.worker.engine.connector.RowKey;
import io.tablestoresync.worker.tablestore.codec.DisplayValues;
import java.util.List;
import java.util.Map;

/** The result of a dry run. {@code tables} has every table; {@code report} has a bounded number, and no rows. */
public record DryRunResult(Report report, List<Table> tables) {

    public record Table(@JsonUnwrapped TableStatus status, List<SampleRow> firstRows) {}

    /** A transformed row with the latest version of each field. Long strings are truncated. */
    public record SampleRow(RowKey key, Map<String, Object> fields) {
        private static final int MAX_VALUE_LENGTH = 200;

        static SampleRow of(DecodedRow row) {
            Map<String, Object> fields = DisplayValues.toMap(row.cells());
            fields.replaceAll((name, value) ->
                    value instanceof String text ? Ascii.truncate(text, MAX_VALUE_LENGTH, "...") : value);
            return new SampleRow(row.key(), fields);
        }
    }
}
