package io.tablestoresync.emulator.timeseries;

import static io.tablestoresync.emulator.service.ServiceException.require;
import static java.util.stream.Collectors.toSet;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.TimeseriesFieldsToGet;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import io.tablestoresync.emulator.point.Field;
import io.tablestoresync.emulator.point.FieldType;
import io.tablestoresync.emulator.point.KeySchema;
import io.tablestoresync.emulator.point.PointKey;
import io.tablestoresync.emulator.point.PointPage;
import io.tablestoresync.emulator.point.Row;
import io.tablestoresync.emulator.service.RequestContext;
import io.tablestoresync.emulator.store.SeriesData;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Fills one page with the unexpired rows of a time range, one series at a time. */
final class PageReader {
    private final KeySchema schema;
    private final PointPage page;
    private final long begin;
    private final long end;

    PageReader(
            TimeseriesTable table,
            long begin,
            long end,
            List<TimeseriesFieldsToGet> fields,
            int limit,
            RequestContext context) {
        require(begin >= 0 && begin < end, "Invalid time range.");
        Set<Field> selectedFields = fields.stream()
                .map(field -> new Field(field.getName(), FieldType.ofCode(field.getType())))
                .collect(toSet());
        this.schema = table.getSchema();
        this.page = new PointPage(schema, selectedFields, context.nextPageRowLimit(limit), context.settings());
        this.begin = Math.max(begin, table.getRetention().getOldestPointMicros(context.nowMicros()));
        this.end = end;
    }

    /** Reads a series from {@code from}, or from its start if null. Returns the next position if the page is full. */
    Optional<PagePosition> readSeries(SeriesData series, @Nullable PointKey from, boolean backward) {
        long first = from == null || backward ? begin : Math.max(begin, from.time());
        long limit = from == null || !backward ? end : Math.min(end, from.time() + 1);
        Iterator<Row> rows = series.scanRows(first, limit, backward);
        long sortKey = series.getSortKey();
        while (rows.hasNext()) {
            Row row = rows.next();
            if (!isBeforeStart(row, from, backward) && !page.offer(row, sortKey)) {
                return Optional.of(new PagePosition(sortKey, schema.buildPointKey(row)));
            }
        }
        return Optional.empty();
    }

    ByteString getBytes() {
        return page.getBytes();
    }

    /** With field primary keys, a page can end between rows with the same timestamp. */
    private boolean isBeforeStart(Row row, @Nullable PointKey from, boolean backward) {
        if (from == null || row.timeMicros() != from.time()) {
            return false;
        }
        int comparison = schema.buildPointKey(row).compareTo(from);
        return backward ? comparison > 0 : comparison < 0;
    }
}
