package io.tablestoresync.emulator.client;

import static io.tablestoresync.emulator.client.DifferenceCounter.encodeCells;

import com.alicloud.openservices.tablestore.SyncClient;
import com.alicloud.openservices.tablestore.TimeseriesClient;
import com.alicloud.openservices.tablestore.model.PrimaryKey;
import java.util.List;

/**
 * The differences between a target table and its source.
 *
 * @param sourceRowCount rows in the source
 * @param missing source rows whose key is not in the target
 * @param different rows whose fields differ in name, type, any bit of a value, or the version of a wide row's cell
 * @param extra target rows whose key is not in the source
 * @param differentSeries series whose metadata is missing, extra or has different attributes
 * @param examples the first few differences
 */
public record Comparison(
        long sourceRowCount, long missing, long different, long extra, long differentSeries, List<String> examples) {
    /** Compares two time series tables, using about 150 bytes of heap per source row regardless of its size. */
    public static Comparison of(
            TimeseriesClient source, String sourceTable, TimeseriesClient target, String targetTable) {
        return new TableComparer(new TableReader(source, sourceTable), new TableReader(target, targetTable)).compare();
    }

    /** Compares two wide tables, with every version of every column. */
    public static Comparison of(SyncClient source, String sourceTable, SyncClient target, String targetTable) {
        var differences = new DifferenceCounter<PrimaryKey>();
        new WideTableReader(source, sourceTable)
                .forEachRow(row -> differences.addSourceRow(row.getPrimaryKey(), encodeCells(row)));
        new WideTableReader(target, targetTable)
                .forEachRow(row -> differences.addTargetRow(row.getPrimaryKey(), encodeCells(row)));
        return differences.buildComparison();
    }

    public boolean isEqual() {
        return missing + different + extra + differentSeries == 0;
    }
}
