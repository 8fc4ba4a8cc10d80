package io.tablestoresync.emulator;

import com.alicloud.openservices.tablestore.model.ColumnValue;
import java.util.SortedMap;

/**
 * One decoded row of a time series put.
 *
 * @param time microseconds since the epoch
 * @param fields all fields, including field primary keys
 */
public record Point(
        String measurement,
        String dataSource,
        SortedMap<String, String> tags,
        long time,
        SortedMap<String, ColumnValue> fields) {}
