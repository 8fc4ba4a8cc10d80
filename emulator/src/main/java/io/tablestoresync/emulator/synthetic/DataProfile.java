package io.tablestoresync.emulator.synthetic;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.google.common.base.CaseFormat;
import io.tablestoresync.emulator.point.Field;
import io.tablestoresync.emulator.point.FieldLayout;
import io.tablestoresync.emulator.point.FieldType;
import io.tablestoresync.emulator.point.KeySchema;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The schema and data distribution of a generated table, and the key schema of a discarding table. */
public enum DataProfile {
    /** Series of 1,000 points with three tags and one string, boolean, integer and double field. */
    STANDARD,
    /** Ten points per series. */
    SHORT_SERIES,
    /** 200 fields per row. */
    MANY_FIELDS,
    /** A 100 KB string in each row, and 100 points per series. */
    LARGE_VALUES,
    /** A tag with its own key column, and a field primary key with four rows per timestamp. */
    CUSTOM_KEYS,
    /** One series with 90% of the rows, among standard ones. */
    SKEWED,
    /** The standard rows after a mapping: {@code load} is renamed to {@code mean}, and {@code site} is a constant. */
    MAPPED,
    /** A wide table with two key columns and seven others, whose rows are as large as the standard ones. */
    WIDE;

    static final Field FIELD_KEY = new Field("core", FieldType.INTEGER);
    static final Field CONSTANT_FIELD = new Field("site", FieldType.STRING);

    private static final List<Field> STANDARD_FIELDS = List.of(
            new Field("busy", FieldType.BOOLEAN),
            new Field("jobs", FieldType.INTEGER),
            new Field("load", FieldType.DOUBLE),
            new Field("note", FieldType.STRING));

    /** Parses a command-line name, such as {@code short-series}. */
    public static DataProfile parse(String name) {
        return Arrays.stream(values())
                .filter(profile -> profile.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "unknown profile '" + name + "'; expected one of " + Arrays.toString(values())));
    }

    @Override
    public String toString() {
        return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_HYPHEN, name());
    }

    int getPointsPerSeries() {
        return switch (this) {
            case SHORT_SERIES -> 10;
            case LARGE_VALUES -> 100;
            default -> 1_000;
        };
    }

    long getFirstSeriesPoints(long rowCount) {
        return this == SKEWED ? rowCount - rowCount / 10 : Math.min(rowCount, getPointsPerSeries());
    }

    int getRowsPerInstant() {
        return this == CUSTOM_KEYS ? 4 : 1;
    }

    int getStringBytes() {
        return this == LARGE_VALUES ? 100 * 1024 : 20;
    }

    FieldLayout createLayout() {
        Stream<Field> fields = switch (this) {
            case MANY_FIELDS ->
                STANDARD_FIELDS.stream()
                        .flatMap(field ->
                                IntStream.range(0, 50).mapToObj(n -> new Field(field.name() + "_" + n, field.type())));
            case CUSTOM_KEYS -> Stream.concat(STANDARD_FIELDS.stream(), Stream.of(FIELD_KEY));
            // A value depends on its field's index in name order, which these names preserve.
            case MAPPED ->
                Stream.concat(STANDARD_FIELDS.stream(), Stream.of(CONSTANT_FIELD))
                        .map(field -> field.name().equals("load") ? new Field("mean", field.type()) : field);
            default -> STANDARD_FIELDS.stream();
        };
        return FieldLayout.of(fields.toList());
    }

    Timeseries.TimeseriesTableMeta buildTableMeta(String table) {
        var meta = Timeseries.TimeseriesTableMeta.newBuilder().setTableName(table);
        if (this == CUSTOM_KEYS) {
            meta.addAllTimeseriesKeySchema(
                    List.of(KeySchema.MEASUREMENT, "zone", KeySchema.DATA_SOURCE, KeySchema.TAGS));
            meta.addFieldPrimaryKeySchemaBuilder()
                    .setName(FIELD_KEY.name())
                    .setType(OtsInternalApi.PrimaryKeyType.INTEGER);
        }
        return meta.build();
    }
}
