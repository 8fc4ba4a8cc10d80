package io.tablestoresync.worker.tablestore.codec;

import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Converts the service's binary page tokens to the Base64 text that checkpoints store. Null means no token. */
public final class PageTokens {
    private PageTokens() {}

    public static @Nullable String encode(ByteString token) {
        return token.isEmpty() ? null : Base64.getEncoder().encodeToString(token.toByteArray());
    }

    public static @Nullable ByteString decode(@Nullable String token) {
        return token == null ? null : ByteString.copyFrom(Base64.getDecoder().decode(token));
    }
}
