package io.tablestoresync.emulator.wide;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.ActionType;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferCell;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferRow;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import io.tablestoresync.emulator.Settings;
import io.tablestoresync.emulator.point.Hashes;
import io.tablestoresync.emulator.stream.SequenceInfo;
import java.util.List;

/** A change to a wide row in its table's stream. An update has only the cells that it changed. */
public record RowRecord(String table, ActionType action, RowKey key, List<PlainBufferCell> cells, long sortKey)
        implements io.tablestoresync.emulator.stream.StreamChange {
    static RowRecord of(String table, OtsInternalApi.OperationType type, RowKey key, List<PlainBufferCell> cells) {
        ActionType action = switch (type) {
            case PUT -> ActionType.PUT_ROW;
            case UPDATE -> ActionType.UPDATE_ROW;
            case DELETE -> ActionType.DELETE_ROW;
        };
        long sortKey = Hashes.mix(Cells.computeHash(key.cells().get(0))) >>> 1;
        return new RowRecord(table, action, key, cells, sortKey);
    }

    @Override
    public ByteString encode(SequenceInfo sequence, Settings settings) {
        return PlainBuffers.encodeRecord(
                new PlainBufferRow(key.cells(), cells, action == ActionType.DELETE_ROW), sequence);
    }
}
