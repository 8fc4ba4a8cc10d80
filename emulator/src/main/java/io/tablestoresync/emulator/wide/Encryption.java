package io.tablestoresync.emulator.wide;

import static io.tablestoresync.emulator.service.ServiceException.invalidParameter;
import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.CreateTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.SSEDetails;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.SSEKeyType;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.SSESpecification;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import io.tablestoresync.emulator.Settings.EncryptionSupport;

/** Validates and describes a table's server-side encryption. No data is encrypted. */
final class Encryption {
    /** DescribeTable may return a key id for the service key, although CreateTable accepts none. */
    private static final ByteString SERVICE_KEY_ID = ByteString.copyFromUtf8("service-key");

    private Encryption() {}

    /** Returns the request as a region with this {@code support} applies it. */
    static CreateTableRequest applySupport(CreateTableRequest request, EncryptionSupport support) {
        if (!request.getSseSpec().getEnable()) {
            return request;
        }
        validateKey(request.getSseSpec());
        return switch (support) {
            case SUPPORTED -> request;
            case IGNORED -> request.toBuilder().clearSseSpec().build();
            case REJECTED -> throw invalidParameter("Server-side encryption is not supported in this region.");
        };
    }

    static SSEDetails buildDetails(SSESpecification specification) {
        var details = SSEDetails.newBuilder().setEnable(specification.getEnable());
        if (specification.getEnable()) {
            details.setKeyType(specification.getKeyType())
                    .setKeyId(specification.hasKeyId() ? specification.getKeyId() : SERVICE_KEY_ID)
                    .setRoleArn(specification.getRoleArn());
        }
        return details.build();
    }

    private static void validateKey(SSESpecification specification) {
        require(specification.hasKeyType(), "key_type is required when encryption is enabled.");
        if (specification.getKeyType() == SSEKeyType.SSE_BYOK) {
            require(specification.hasKeyId() && specification.hasRoleArn(), "SSE_BYOK requires key_id and role_arn.");
        } else {
            require(
                    !specification.hasKeyId() && !specification.hasRoleArn(),
                    "SSE_KMS_SERVICE accepts neither key_id nor role_arn.");
        }
    }
}
