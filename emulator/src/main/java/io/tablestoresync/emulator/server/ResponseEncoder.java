package io.tablestoresync.emulator.server;

import com.aliyun.ots.thirdparty.com.google.protobuf.CodedOutputStream;
import com.aliyun.ots.thirdparty.com.google.protobuf.Message;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.tablestoresync.emulator.service.ServiceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** Converts protobuf messages to HTTP responses with the service's headers. */
final class ResponseEncoder {
    private static final DateTimeFormatter DATE_FORMAT = DateTimeFormatter.ofPattern(
                    "yyyy-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final InstantSource clock;
    private final ContentMd5 md5 = new ContentMd5();
    private final AtomicLong requestIds = new AtomicLong();

    ResponseEncoder(InstantSource clock) {
        this.clock = clock;
    }

    FullHttpResponse encodeSuccess(Message message, String operation, Signer signer) {
        FullHttpResponse response = buildResponse(200, message);
        var text = new StringBuilder(256);
        for (Map.Entry<String, String> header : response.headers()) {
            text.append(header.getKey()).append(':').append(header.getValue()).append('\n');
        }
        String signature = signer.signSha1(text.append('/').append(operation).toString());
        response.headers().add("Authorization", "OTS " + signer.accessKeyId() + ":" + signature);
        return response;
    }

    FullHttpResponse encodeError(ServiceException error) {
        return buildResponse(error.getStatus(), error.getError());
    }

    private FullHttpResponse buildResponse(int status, Message message) {
        ByteBuf body = serialize(message);
        var response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status), body);
        // Headers are added in signing order.
        response.headers()
                .add("x-ots-contentmd5", md5.computeCached(body.nioBuffer()))
                .add("x-ots-contenttype", "protocol buffer")
                .add("x-ots-date", DATE_FORMAT.format(clock.instant()))
                .add("x-ots-requestid", new UUID(0, requestIds.incrementAndGet()).toString());
        return response;
    }

    private static ByteBuf serialize(Message message) {
        int size = message.getSerializedSize();
        ByteBuf body = PooledByteBufAllocator.DEFAULT.directBuffer(size);
        try {
            message.writeTo(CodedOutputStream.newInstance(body.nioBuffer(0, size)));
            return body.writerIndex(size);
        } catch (IOException e) {
            body.release();
            throw new UncheckedIOException(e);
        }
    }
}
