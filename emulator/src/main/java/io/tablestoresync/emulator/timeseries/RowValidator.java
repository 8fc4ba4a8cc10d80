package io.tablestoresync.emulator.timeseries;

import static io.tablestoresync.emulator.service.ServiceException.require;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import io.tablestoresync.emulator.point.Field;
import io.tablestoresync.emulator.point.FieldLayout;
import io.tablestoresync.emulator.point.FieldType;
import io.tablestoresync.emulator.point.KeySchema;
import io.tablestoresync.emulator.point.Row;
import io.tablestoresync.emulator.point.Series;
import io.tablestoresync.emulator.service.RequestContext;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Enforces the documented row limits for one write. Consecutive rows reuse the check of their series and layout. */
final class RowValidator {
    private static final int MAX_FIELDS = 1024;
    private static final int MAX_VALUE_BYTES = 2 << 20;
    private static final Pattern FIELD_NAME = Pattern.compile("[a-z_][a-z0-9_]{0,127}");
    private static final Set<String> RESERVED_NAMES =
            Set.of("_m_name", "_data_source", "_tags", "_time", "_meta_update_time", "_attributes");
    private static final CharMatcher NOT_IN_MEASUREMENT = CharMatcher.anyOf("# \t\n");
    private static final CharMatcher NOT_IN_TAG = CharMatcher.anyOf("\"=");
    private static final CharMatcher PRINTABLE = CharMatcher.inRange('!', '~');

    private final KeySchema schema;
    private final List<String> tagColumns;
    private final boolean rejectNonFinite;
    private final long minTimeMicros;
    private @Nullable Series lastSeries;
    private @Nullable FieldLayout lastLayout;

    RowValidator(TimeseriesTable table, RequestContext context) {
        this.schema = table.getSchema();
        this.tagColumns = schema.getTagColumns();
        this.rejectNonFinite = context.settings().refuseNonFinite();
        this.minTimeMicros = context.settings().refuseExpiredPoints()
                ? table.getRetention().getOldestPointMicros(context.nowMicros())
                : 0;
    }

    void validate(Row row) {
        if (row.series() != lastSeries) {
            validate(row.series());
            lastSeries = row.series();
        }
        FieldLayout layout = row.layout();
        if (layout != lastLayout) {
            validateFields(layout);
            lastLayout = layout;
        }
        require(row.timeMicros() >= 0, "The time must not be negative.");
        require(row.timeMicros() >= minTimeMicros, "The time is older than the table's time to live.");
        for (int slot = 0; slot < layout.size(); slot++) {
            if (layout.getType(slot).hasBytes()) {
                require(row.getLength(slot) <= MAX_VALUE_BYTES, "A field value exceeds 2 MB.");
            } else if (rejectNonFinite && layout.getType(slot) == FieldType.DOUBLE) {
                double value = Double.longBitsToDouble(row.getBits(slot));
                require(Double.isFinite(value), "A field value is NaN or infinite.");
            }
        }
    }

    void validate(Series series) {
        String measurement = series.getMeasurement();
        if (schema.seriesKeys().contains(KeySchema.MEASUREMENT)) {
            boolean validLength = !measurement.isEmpty() && Utf8.encodedLength(measurement) <= 128;
            require(validLength && NOT_IN_MEASUREMENT.matchesNoneOf(measurement), "Invalid measurement name.");
        } else {
            require(measurement.isEmpty(), "The table has no measurement.");
        }
        require(Utf8.encodedLength(series.getDataSource()) <= 256, "The data source exceeds 256 bytes.");
        boolean hasDataSourceColumn = schema.seriesKeys().contains(KeySchema.DATA_SOURCE);
        require(series.getDataSource().isEmpty() || hasDataSourceColumn, "The table has no data source.");
        validatePairs(series.getTags());
        require(Utf8.encodedLength(series.getTagsText()) <= 512, "The tags exceed 512 bytes.");
        require(series.getTags().keySet().containsAll(tagColumns), "A tag that is a timeseries key is missing.");
        boolean hasTagsColumn = schema.seriesKeys().contains(KeySchema.TAGS);
        require(series.getTags().size() == tagColumns.size() || hasTagsColumn, "The table has no column for a tag.");
    }

    static void validatePairs(Map<String, String> tagsOrAttributes) {
        tagsOrAttributes.forEach((key, value) -> {
            require(!key.isEmpty() && PRINTABLE.matchesAllOf(key) && NOT_IN_TAG.matchesNoneOf(key), "Invalid tag key.");
            require(NOT_IN_TAG.matchesNoneOf(value), "Invalid tag value.");
        });
    }

    private void validateFields(FieldLayout layout) {
        require(layout.size() <= MAX_FIELDS, "A row has more than 1024 fields.");
        for (Field field : layout.getFields()) {
            boolean reserved = RESERVED_NAMES.contains(field.name());
            require(FIELD_NAME.matcher(field.name()).matches() && !reserved, "Invalid field name.");
        }
        for (Field key : schema.fieldKeys()) {
            require(layout.findSlot(key) >= 0, "A field primary key is missing or of the wrong type.");
        }
    }
}
