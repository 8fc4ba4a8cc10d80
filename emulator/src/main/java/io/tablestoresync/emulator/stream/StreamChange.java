package io.tablestoresync.emulator.stream;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.ActionType;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import io.tablestoresync.emulator.Settings;

/** A change to one row, independent of the table's data model. */
public interface StreamChange {
    /** The name of the changed table or index. */
    String table();

    /** The sort key of the row's partition, from 0 to {@link Long#MAX_VALUE}, which selects its shard. */
    long sortKey();

    ActionType action();

    /** Encodes one PlainBuffer row with its own header. */
    ByteString encode(SequenceInfo sequence, Settings settings);
}
