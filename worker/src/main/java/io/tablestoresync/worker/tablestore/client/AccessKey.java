package io.tablestoresync.worker.tablestore.client;

import org.jspecify.annotations.Nullable;

/** An access key. {@code securityToken} is set only for a temporary key. */
public record AccessKey(String id, String secret, @Nullable String securityToken) {
    /** The pattern that each component must match to be a valid HTTP header value. */
    static final String COMPONENT_PATTERN = "[!-~]+";

    @Override
    public String toString() {
        return "AccessKey[hidden]";
    }

    String redact(String text) {
        String redacted = text.replace(secret, "***").replace(id, "***");
        return securityToken == null ? redacted : redacted.replace(securityToken, "***");
    }
}
