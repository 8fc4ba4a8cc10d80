package io.tablestoresync.emulator.wide;

import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.PlainBufferCell;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferRow;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The position at which a read continues within a row that is larger than a page. */
record RowToken(RowKey key, Columns.CellKey next) {
    /** Returns empty if {@code bytes} is empty. The token must belong to the row at {@code start}. */
    static Optional<RowToken> parse(ByteString bytes, RowKey start) {
        if (bytes.isEmpty()) {
            return Optional.empty();
        }
        PlainBufferRow row = PlainBuffers.decodeRow(bytes);
        require(
                row.hasCells()
                        && row.getPrimaryKey().size() == start.cells().size()
                        && RowKey.of(row).toPrimaryKey().equals(start.toPrimaryKey()),
                "The token is not of this row.");
        return Optional.of(new RowToken(start, Columns.CellKey.of(row.getCells().get(0))));
    }

    /** Returns the unread cells of the token's row, and any other row unchanged. */
    WideRow skipReadCells(WideRow row) {
        if (row.key().compareTo(key) != 0) {
            return row;
        }
        Predicate<PlainBufferCell> unread = cell -> Columns.CellKey.of(cell).compareTo(next) >= 0;
        return new WideRow(key, row.columns().selectNewest(Integer.MAX_VALUE, unread));
    }

    ByteString encode() {
        return PlainBuffers.encodeRows(List.of(key.toRow(
                List.of(Cells.createVersionedCell(next.name(), ColumnValue.fromBoolean(true), next.version())))));
    }
}
