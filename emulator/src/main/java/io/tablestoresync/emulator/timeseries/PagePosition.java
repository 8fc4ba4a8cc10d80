package io.tablestoresync.emulator.timeseries;

import static io.tablestoresync.emulator.service.ServiceException.require;

import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import io.tablestoresync.emulator.point.PointKey;
import io.tablestoresync.emulator.service.Table;
import java.nio.ByteBuffer;

/** The first row of a page, which clients receive as an opaque token. */
record PagePosition(long sortKey, PointKey key) {
    /** The generation of tokens that never expire. */
    static final int NON_EXPIRING = -1;

    private static final int FIXED_BYTES = 3 * Long.BYTES + Integer.BYTES;

    static PagePosition startOf(long sortKey) {
        return new PagePosition(sortKey, PointKey.minAtTime(0));
    }

    static PagePosition fromToken(ByteString token, Table table, int generation) {
        ByteBuffer bytes = token.asReadOnlyByteBuffer();
        long createdMicros = table.getIdentity().createdMicros();
        require(
                token.size() >= FIXED_BYTES && bytes.getLong() == createdMicros && bytes.getInt() == generation,
                "Invalid token.");
        return new PagePosition(
                bytes.getLong(),
                new PointKey(bytes.getLong(), token.substring(FIXED_BYTES).toStringUtf8()));
    }

    ByteString toToken(Table table, int generation) {
        ByteBuffer fixed = ByteBuffer.allocate(FIXED_BYTES)
                .putLong(table.getIdentity().createdMicros())
                .putInt(generation)
                .putLong(sortKey)
                .putLong(key.time());
        return ByteString.copyFrom(fixed.flip()).concat(ByteString.copyFromUtf8(key.fieldKeys()));
    }
}
