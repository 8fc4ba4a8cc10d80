package io.tablestoresync.emulator.point;

import static io.tablestoresync.emulator.service.ServiceException.invalidParameter;

import com.alicloud.openservices.tablestore.core.protocol.PlainBufferConsts;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.flatbuffer.DataType;

/** The type of a time series field, with its codes in the two encodings. */
public enum FieldType {
    INTEGER(DataType.LONG, PlainBufferConsts.VT_INTEGER),
    BOOLEAN(DataType.BOOLEAN, PlainBufferConsts.VT_BOOLEAN),
    DOUBLE(DataType.DOUBLE, PlainBufferConsts.VT_DOUBLE),
    STRING(DataType.STRING, PlainBufferConsts.VT_STRING),
    BINARY(DataType.BINARY, PlainBufferConsts.VT_BLOB);

    private final byte code;
    private final byte plainBufferCode;

    FieldType(byte code, byte plainBufferCode) {
        this.code = code;
        this.plainBufferCode = plainBufferCode;
    }

    public static FieldType ofCode(int code) {
        for (FieldType type : values()) {
            if (type.code == code) {
                return type;
            }
        }
        throw invalidParameter("Invalid field type: " + code + ".");
    }

    /** The index of this type in FlatBuffer value vectors and in the {@code fieldSuffixes} setting. */
    int getIndex() {
        return code - 1;
    }

    byte getPlainBufferCode() {
        return plainBufferCode;
    }

    public boolean hasBytes() {
        return this == STRING || this == BINARY;
    }
}
