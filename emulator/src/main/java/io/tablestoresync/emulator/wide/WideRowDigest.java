package io.tablestoresync.emulator.wide;

import com.alicloud.openservices.tablestore.core.protocol.PlainBufferCell;
import io.tablestoresync.emulator.point.Hashes;
import io.tablestoresync.emulator.store.RowDigest;
import java.util.Iterator;

/**
 * A count of wide rows and two order-independent sums of their hashes.
 *
 * @param valueHashSum excludes cell versions, for a copy that does not preserve them
 */
public record WideRowDigest(long rowCount, long hashSum, long valueHashSum) {
    static final WideRowDigest EMPTY = new WideRowDigest(0, 0, 0);

    public static WideRowDigest of(Iterator<WideRow> rows) {
        WideRowDigest digest = EMPTY;
        while (rows.hasNext()) {
            digest = digest.plus(rows.next());
        }
        return digest;
    }

    WideRowDigest plus(WideRow row) {
        long values = 0;
        long versions = 0;
        for (PlainBufferCell cell : row.key().cells()) {
            values += Cells.computeHash(cell);
        }
        for (PlainBufferCell cell : row.columns().cells()) {
            long hash = Cells.computeHash(cell);
            values += hash;
            versions += Hashes.mix(hash + cell.getCellTimestamp());
        }
        return new WideRowDigest(
                rowCount + 1, hashSum + Hashes.mix(values + versions), valueHashSum + Hashes.mix(values));
    }

    public RowDigest toRowDigest(boolean withVersions) {
        return new RowDigest(rowCount, withVersions ? hashSum : valueHashSum);
    }
}
