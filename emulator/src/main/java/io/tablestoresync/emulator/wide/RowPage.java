package io.tablestoresync.emulator.wide;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferCell;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferRow;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import io.tablestoresync.emulator.service.CapacityUnits;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Fills one response with wide rows. A row is split only if it is larger than a whole page. */
final class RowPage {
    private final List<PlainBufferRow> rows = new ArrayList<>();
    private final int maxBytes;
    private long byteCount;
    private @Nullable RowToken continuation;

    RowPage(int maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** Adds a row or its leading cells. Returns false, which ends the page, unless the whole row was added. */
    boolean offer(WideRow row) {
        long size = row.getDataSize();
        if (byteCount + size <= maxBytes) {
            addRow(row);
            return true;
        }
        if (size <= maxBytes) {
            return false;
        }
        List<PlainBufferCell> cells = row.columns().cells();
        int cellCount = Math.max(countFittingCells(row), rows.isEmpty() ? 1 : 0);
        if (rows.isEmpty() && cellCount >= cells.size()) {
            addRow(row);
            return true;
        }
        if (cellCount > 0) {
            addRow(new WideRow(row.key(), new Columns(cells.subList(0, cellCount))));
            continuation = new RowToken(row.key(), Columns.CellKey.of(cells.get(cellCount)));
        }
        return false;
    }

    int getRowCount() {
        return rows.size();
    }

    /** Returns the continuation token if the last row is incomplete. */
    Optional<ByteString> getToken() {
        return Optional.ofNullable(continuation).map(RowToken::encode);
    }

    ByteString encode() {
        return PlainBuffers.encodeRows(rows);
    }

    OtsInternalApi.ConsumedCapacity getConsumedCapacity() {
        return CapacityUnits.ofRead(byteCount);
    }

    private int countFittingCells(WideRow row) {
        long remainingBytes = maxBytes - byteCount - Cells.getDataSize(row.key().cells());
        int count = 0;
        for (PlainBufferCell cell : row.columns().cells()) {
            remainingBytes -= Cells.getDataSize(List.of(cell));
            if (remainingBytes < 0) {
                break;
            }
            count++;
        }
        return count;
    }

    private void addRow(WideRow row) {
        rows.add(row.key().toRow(row.columns().cells()));
        byteCount += row.getDataSize();
    }
}
