package io.tablestoresync.emulator;

import java.util.List;

/** An authenticated request, as a {@link Fault} sees it. */
public interface ApiCall {
    /** The instance name, in lower case. */
    String getInstance();

    /** The API name, such as {@code PutTimeseriesData}. */
    String getOperation();

    String getAccessKeyId();

    /** The first table in the request, or an empty string. */
    String getTable();

    /** The number of rows or series in a write, and 0 for any other request. */
    int getRowCount();

    /** The points of a time series put in request order; empty for any other request. */
    List<Point> getPoints();

    /** The rows of a wide-table write in request order; empty for any other request. */
    List<RowWrite> getWrites();
}
