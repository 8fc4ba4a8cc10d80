package io.tablestoresync.worker.tablestore.codec;

/** PlainBuffer's CRC-8 with polynomial 0x07, computed eight bytes at a time. */
public final class Crc8 {
    /** Entry {@code 256 * n + b} is the checksum of byte b followed by n zeros. */
    private static final byte[] TABLE = new byte[8 * 256];

    static {
        for (int value = 0; value < 256; value++) {
            int crc = value;
            for (int zeros = 0; zeros < 8; zeros++) {
                for (int bit = 0; bit < 8; bit++) {
                    crc = ((crc << 1) ^ ((crc & 0x80) == 0 ? 0 : 0x07)) & 0xFF;
                }
                TABLE[256 * zeros + value] = (byte) crc;
            }
        }
    }

    private Crc8() {}

    public static byte updateByte(byte crc, int value) {
        return TABLE[(crc ^ value) & 0xFF];
    }

    public static byte updateLong(byte crc, long value) {
        int low = (int) value;
        int high = (int) (value >>> 32);
        return (byte) (TABLE[7 * 256 + ((low ^ crc) & 0xFF)]
                ^ TABLE[6 * 256 + ((low >>> 8) & 0xFF)]
                ^ TABLE[5 * 256 + ((low >>> 16) & 0xFF)]
                ^ TABLE[4 * 256 + (low >>> 24)]
                ^ TABLE[3 * 256 + (high & 0xFF)]
                ^ TABLE[2 * 256 + ((high >>> 8) & 0xFF)]
                ^ TABLE[256 + ((high >>> 16) & 0xFF)]
                ^ TABLE[high >>> 24]);
    }

    public static byte update(byte crc, byte[] bytes, int from, int to) {
        int offset = from;
        for (; offset <= to - Long.BYTES; offset += Long.BYTES) {
            crc = updateLong(crc, Bytes.getLong(bytes, offset));
        }
        if (offset < to && offset <= bytes.length - Long.BYTES) {
            // Leading zero bytes do not change a zero checksum, so the remainder also takes one step.
            return updateLong(
                    (byte) 0, (Bytes.getLong(bytes, offset) ^ (crc & 0xFF)) << (Long.SIZE - Byte.SIZE * (to - offset)));
        }
        for (; offset < to; offset++) {
            crc = updateByte(crc, bytes[offset]);
        }
        return crc;
    }
}
