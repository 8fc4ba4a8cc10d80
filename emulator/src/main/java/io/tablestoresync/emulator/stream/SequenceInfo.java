package io.tablestoresync.emulator.stream;

import com.alicloud.openservices.tablestore.core.protocol.PlainBufferConsts;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Orders the records of a shard. The timestamp increases within an epoch, and can decrease between epochs. */
public record SequenceInfo(int epoch, long timestampMicros, int rowIndex) {
    private static final int TAGGED_INT_BYTES = 1 + Integer.BYTES;
    private static final int INFO_BYTES = 2 * TAGGED_INT_BYTES + 1 + Long.BYTES;
    public static final int EXTENSION_BYTES = 2 * TAGGED_INT_BYTES + INFO_BYTES;

    /** Writes a record's PlainBuffer extension. No checksum covers it, and the SDK has no public encoder for it. */
    public ByteBuffer writeExtension(ByteBuffer out) {
        return out.order(ByteOrder.LITTLE_ENDIAN)
                .put(PlainBufferConsts.TAG_EXTENSION)
                .putInt(TAGGED_INT_BYTES + INFO_BYTES)
                .put(PlainBufferConsts.TAG_SEQ_INFO)
                .putInt(INFO_BYTES)
                .put(PlainBufferConsts.TAG_SEQ_INFO_EPOCH)
                .putInt(epoch)
                .put(PlainBufferConsts.TAG_SEQ_INFO_TS)
                .putLong(timestampMicros)
                .put(PlainBufferConsts.TAG_SEQ_INFO_ROW_INDEX)
                .putInt(rowIndex);
    }
}
