package io.tablestoresync.emulator.timeseries;

import com.google.common.collect.Lists;
import io.tablestoresync.emulator.point.KeySchema;
import io.tablestoresync.emulator.point.RecordFormat;
import io.tablestoresync.emulator.point.Row;
import io.tablestoresync.emulator.service.RequestContext;
import io.tablestoresync.emulator.service.TableIdentity;
import io.tablestoresync.emulator.stream.ChangeStream;
import io.tablestoresync.emulator.stream.StreamChange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Converts a time series table's writes to stream changes. */
public final class PointLog {
    private final ChangeStream stream;
    private final KeySchema schema;
    private final long salt;
    private final RecordFormat format;

    PointLog(ChangeStream stream, KeySchema schema, TableIdentity table) {
        this.stream = stream;
        this.schema = schema;
        this.salt = table.salt();
        this.format = RecordFormat.ofTable(table.name(), schema);
    }

    public ChangeStream getStream() {
        return stream;
    }

    /** Creates the put of a row whose series has the sort key {@code sortKey}. */
    public StreamChange createPut(Row row, long sortKey) {
        return format.createChange(row, sortKey);
    }

    /** Appends the puts, then one update per put for each lastpoint index. */
    void append(List<Row> rows, Set<String> lastpointIndexes, RequestContext context) {
        List<StreamChange> changes = new ArrayList<>(toChanges(rows, format));
        lastpointIndexes.forEach(
                index -> changes.addAll(toChanges(rows, RecordFormat.ofLastpointIndex(index, schema))));
        stream.commit(changes, context);
    }

    /** Appends views of {@code rows} (one row per series, in series order), so it needs no memory per row. */
    void appendSorted(List<Row> rows, RequestContext context) {
        List<StreamChange> changes = toChanges(rows, format);
        List<Long> sortKeys = Lists.transform(changes, StreamChange::sortKey);
        stream.append(
                keys -> changes.subList(countUpTo(sortKeys, keys.first() - 1), countUpTo(sortKeys, keys.last())),
                context.nowMicros());
        stream.trim(context);
    }

    private List<StreamChange> toChanges(List<Row> rows, RecordFormat recordFormat) {
        return Lists.transform(
                rows, row -> recordFormat.createChange(row, row.series().getSortKey(salt)));
    }

    private static int countUpTo(List<Long> sortKeys, long last) {
        int found = Collections.binarySearch(sortKeys, last);
        return found >= 0 ? found + 1 : -found - 1;
    }
}
