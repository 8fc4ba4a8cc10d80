package io.tablestoresync.emulator.server;

import static io.tablestoresync.emulator.service.ServiceException.invalidParameter;
import static io.tablestoresync.emulator.service.ServiceException.require;

import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.tablestoresync.emulator.service.ServiceException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.InflaterInputStream;

/** An API request, copied out of its buffers: {@code x-ots-} headers in signing order, and the raw body. */
@SuppressWarnings("ArrayRecordComponent") // Requests are never compared.
record Request(String operation, SortedMap<String, String> headers, byte[] body) {
    static final int MAX_BODY_BYTES = 16 << 20;

    static Request from(FullHttpRequest http) {
        if (!http.method().equals(HttpMethod.POST)) {
            throw new ServiceException(405, "OTSMethodNotAllowed", "Only POST method for requests is supported.");
        }
        SortedMap<String, String> headers = new TreeMap<>();
        for (Map.Entry<String, String> header : http.headers()) {
            String name = header.getKey().toLowerCase(Locale.ROOT);
            if (name.startsWith("x-ots-")) {
                headers.put(name, header.getValue().trim());
            }
        }
        return new Request(http.uri().substring(1), headers, ByteBufUtil.getBytes(http.content()));
    }

    String requireHeader(String name) {
        String value = headers.get(name);
        if (value == null) {
            throw invalidParameter("Missing header: '" + name + "'.");
        }
        return value;
    }

    byte[] inflateBody() throws IOException {
        if (!headers.containsKey("x-ots-request-compress-type")) {
            return body;
        }
        try (var inflater = new InflaterInputStream(new ByteArrayInputStream(body))) {
            byte[] inflated = inflater.readNBytes(MAX_BODY_BYTES);
            require(
                    requireHeader("x-ots-request-compress-size").equals(Integer.toString(inflated.length)),
                    "The inflated body is not of the stated size.");
            return inflated;
        }
    }
}
