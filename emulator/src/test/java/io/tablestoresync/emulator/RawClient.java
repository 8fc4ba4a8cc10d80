package io.tablestoresync.emulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.aliyun.ots.thirdparty.com.google.protobuf.Message;
import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.Base64;

/** Sends signed requests that the current SDK cannot produce. */
record RawClient(Emulator emulator) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    static <T> HttpResponse<T> send(HttpRequest.Builder request, HttpResponse.BodyHandler<T> handler) {
        return HTTP.sendAsync(request.build(), handler).join();
    }

    HttpResponse<byte[]> call(String operation, Message message) {
        return call(operation, message.toByteArray(), message.toByteArray());
    }

    @SuppressWarnings("deprecation") // The protocol prescribes MD5.
    HttpResponse<byte[]> call(String operation, byte[] signedBody, byte[] sentBody) {
        var headers = ImmutableSortedMap.of(
                "x-ots-accesskeyid",
                "id",
                "x-ots-apiversion",
                "2015-12-31",
                "x-ots-contentmd5",
                encodeBase64(Hashing.md5().hashBytes(signedBody)),
                "x-ots-date",
                Instant.now().toString(),
                "x-ots-instancename",
                "source");
        String text = "/" + operation + "\nPOST\n\n"
                + Joiner.on('\n').withKeyValueSeparator(':').join(headers) + "\n";
        var request = HttpRequest.newBuilder(URI.create(emulator.getEndpoint() + "/" + operation))
                .POST(HttpRequest.BodyPublishers.ofByteArray(sentBody))
                .header(
                        "x-ots-signature",
                        encodeBase64(Hashing.hmacSha1("secret".getBytes(UTF_8)).hashString(text, UTF_8)));
        headers.forEach(request::header);
        return send(request, HttpResponse.BodyHandlers.ofByteArray());
    }

    static String formatError(HttpResponse<byte[]> response) throws IOException {
        var error = OtsInternalApi.Error.parseFrom(response.body());
        return response.statusCode() + " " + error.getCode() + " " + error.getMessage();
    }

    private static String encodeBase64(HashCode hash) {
        return Base64.getEncoder().encodeToString(hash.asBytes());
    }
}
