package io.tablestoresync.api.expression;

import io.tablestoresync.api.spec.FieldMapping.Role;
import java.util.List;
import java.util.Optional;

/** Identifies a value in a row. A point's measurement and data source have the role TAG, and its time the role KEY. */
public record Column(Role role, String name) {
    public static final Column MEASUREMENT = new Column(Role.TAG, "_m_name");
    public static final Column DATA_SOURCE = new Column(Role.TAG, "_data_source");
    public static final Column TIME = new Column(Role.KEY, "_time");

    /** The built-in columns of every time series point. */
    public static final List<Column> POINT_COLUMNS = List.of(MEASUREMENT, DATA_SOURCE, TIME);

    public static Optional<Column> findPointColumn(String name) {
        return POINT_COLUMNS.stream().filter(column -> column.name.equals(name)).findAny();
    }

    /** The column in expression syntax. */
    @Override
    public String toString() {
        if (POINT_COLUMNS.contains(this)) {
            return equals(MEASUREMENT) ? "measurement" : equals(DATA_SOURCE) ? "dataSource" : "time";
        }
        return getMapName(role) + "." + name;
    }

    static String getMapName(Role role) {
        return switch (role) {
            case FIELD -> "fields";
            case TAG -> "tags";
            case KEY -> "key";
        };
    }
}
