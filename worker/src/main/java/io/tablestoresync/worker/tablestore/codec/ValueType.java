package io.tablestoresync.worker.tablestore.codec;

import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.BINARY;
import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.BOOLEAN;
import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.DOUBLE;
import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.INTEGER;
import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import io.tablestoresync.api.spec.FieldType;
import io.tablestoresync.worker.tablestore.client.MalformedResponseException;

/** The value types, in the order of their vectors in a put request. */
public enum ValueType {
    INTEGER(0, 1),
    BOOLEAN(2, 2),
    DOUBLE(1, 3),
    STRING(3, 4),
    BINARY(7, 5);

    final byte plainBufferCode;
    final byte flatBufferCode;

    ValueType(int plainBufferCode, int flatBufferCode) {
        this.plainBufferCode = (byte) plainBufferCode;
        this.flatBufferCode = (byte) flatBufferCode;
    }

    public static ValueType ofPlainBuffer(byte code) {
        return switch (code) {
            case 0 -> INTEGER;
            case 1 -> DOUBLE;
            case 2 -> BOOLEAN;
            case 3 -> STRING;
            case 7 -> BINARY;
            default -> throw new MalformedResponseException("a cell has an unknown type");
        };
    }

    /** Decodes the validated payload at {@code offset} to the representation of {@link Cell}. */
    public Object read(byte[] bytes, int offset) {
        return switch (this) {
            case INTEGER -> Bytes.getLong(bytes, offset);
            case DOUBLE -> Double.longBitsToDouble(Bytes.getLong(bytes, offset));
            case BOOLEAN -> bytes[offset] != 0;
            case STRING -> new String(bytes, offset + 4, Bytes.getInt(bytes, offset), UTF_8);
            case BINARY -> ByteString.copyFrom(bytes, offset + 4, Bytes.getInt(bytes, offset));
        };
    }

    public static ValueType of(FieldType type) {
        return switch (type) {
            case INTEGER -> INTEGER;
            case BOOLEAN -> BOOLEAN;
            case DOUBLE -> DOUBLE;
            case STRING -> STRING;
            case BINARY -> BINARY;
        };
    }

    public FieldType toFieldType() {
        return FieldType.valueOf(name());
    }

    /** Whether values have a length prefix. */
    public boolean isVariableLength() {
        return this == STRING || this == BINARY;
    }
}
