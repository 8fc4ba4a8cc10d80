package io.tablestoresync.emulator.point;

import com.alicloud.openservices.tablestore.core.protocol.PlainBufferCrc8;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** PlainBuffer's checksum, computed eight bytes per step with lookup tables derived from the SDK's. */
final class Crc8 {
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** At {@code 256 * n + b}: the checksum of byte b followed by n zeros. */
    private static final byte[] TABLE = new byte[256 * Long.BYTES];

    static {
        for (int i = 0; i < TABLE.length; i++) {
            TABLE[i] = PlainBufferCrc8.crc8(i < 256 ? (byte) i : TABLE[i - 256], (byte) 0);
        }
    }

    private Crc8() {}

    static int updateByte(int crc, int value) {
        return lookUp(0, crc ^ value);
    }

    static int updateInt(int crc, int value) {
        return lookUp(3, crc ^ value) ^ lookUp(2, value >> 8) ^ lookUp(1, value >> 16) ^ lookUp(0, value >> 24);
    }

    static int updateLong(int crc, long value) {
        int low = (int) value;
        return lookUp(7, crc ^ low)
                ^ lookUp(6, low >> 8)
                ^ lookUp(5, low >> 16)
                ^ lookUp(4, low >> 24)
                ^ updateInt(0, (int) (value >> 32));
    }

    static int updateBytes(int initial, byte[] bytes, int offset, int length) {
        int crc = initial;
        int end = offset + length;
        int i = offset;
        for (; i + Long.BYTES <= end; i += Long.BYTES) {
            crc = updateLong(crc, (long) LONG.get(bytes, i));
        }
        for (; i < end; i++) {
            crc = updateByte(crc, bytes[i]);
        }
        return crc;
    }

    private static int lookUp(int zeroCount, int value) {
        return TABLE[256 * zeroCount + (value & 0xff)];
    }
}
