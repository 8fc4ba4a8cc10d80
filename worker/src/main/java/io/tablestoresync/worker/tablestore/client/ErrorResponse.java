package io.tablestoresync.worker.tablestore.client;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import java.util.regex.Pattern;

/**
 * The error of a request or of one row, with the request's access key redacted. Absent values are empty.
 *
 * @param message may quote row data
 * @param authAction the RAM action that was denied, from {@code access_denied_detail} like the next two
 * @param noPermissionType such as ImplicitDeny or ExplicitDeny
 */
record ErrorResponse(
        int status,
        String code,
        String message,
        String requestId,
        String authAction,
        String policyType,
        String noPermissionType) {

    private static final Pattern IDENTIFIER = Pattern.compile("[\\w:-]{1,64}");
    private static final Pattern BASE64_RUN = Pattern.compile("[A-Za-z0-9+/=%]{16,}");

    /** Omits the detail's principal and diagnostic message, because they identify the caller. */
    static ErrorResponse of(int status, OtsInternalApi.Error error, String requestId, AccessKey key) {
        OtsInternalApi.AccessDeniedDetail detail = error.getAccessDeniedDetail();
        return new ErrorResponse(
                status,
                key.redact(error.getCode()),
                key.redact(error.getMessage()),
                sanitizeIdentifier(requestId, key),
                sanitizeIdentifier(detail.getAuthAction(), key),
                sanitizeIdentifier(detail.getPolicyType(), key),
                sanitizeIdentifier(detail.getNoPermissionType(), key));
    }

    /** Masks what {@link AccessKey#redact} cannot match: a signature, or a truncated or URL-encoded token. */
    static String maskTokens(String text) {
        return BASE64_RUN.matcher(text).replaceAll(run -> run.group().matches("[A-Za-z]+") ? run.group() : "***");
    }

    static String sanitizeIdentifier(String text, AccessKey key) {
        return IDENTIFIER.matcher(key.redact(text)).matches() ? text : "";
    }
}
