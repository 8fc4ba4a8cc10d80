package io.tablestoresync.worker.tablestore.table;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.PrimaryKeySchema;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.PrimaryKeyType;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import io.tablestoresync.api.spec.FieldType;
import io.tablestoresync.worker.engine.transform.KeyColumn;
import java.util.List;

/** Converts key schemas and values between the SDK's types and those of the transformation. */
public final class SdkTypes {
    private SdkTypes() {}

    /** Discards the auto-increment option. */
    public static List<KeyColumn> toKeyColumns(List<PrimaryKeySchema> key) {
        return key.stream()
                .map(column -> new KeyColumn(column.getName(), toFieldType(column.getType())))
                .toList();
    }

    public static List<PrimaryKeySchema> toKeySchema(List<KeyColumn> key) {
        return key.stream()
                .map(column -> PrimaryKeySchema.newBuilder()
                        .setName(column.name())
                        .setType(toKeyType(column.type()))
                        .build())
                .toList();
    }

    /** A binary value is a ByteString in a cell, and a byte array in a transformation. */
    public static Object fromCellValue(Object value) {
        return value instanceof ByteString bytes ? bytes.toByteArray() : value;
    }

    public static Object toCellValue(Object value) {
        return value instanceof byte[] bytes ? ByteString.copyFrom(bytes) : value;
    }

    private static FieldType toFieldType(PrimaryKeyType type) {
        return type == PrimaryKeyType.PK_BOOLEAN ? FieldType.BOOLEAN : FieldType.valueOf(type.name());
    }

    private static PrimaryKeyType toKeyType(FieldType type) {
        return type == FieldType.BOOLEAN ? PrimaryKeyType.PK_BOOLEAN : PrimaryKeyType.valueOf(type.name());
    }
}
