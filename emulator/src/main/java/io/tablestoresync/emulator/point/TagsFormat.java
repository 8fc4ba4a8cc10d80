package io.tablestoresync.emulator.point;

import static io.tablestoresync.emulator.service.ServiceException.invalidParameter;

import com.alicloud.openservices.tablestore.ClientException;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.TimeseriesResponseFactory;
import java.util.Map;
import java.util.SortedMap;

/** The text form of tags and attributes, {@code ["k1=v1","k2=v2"]}. It is not JSON and has no escaping. */
public final class TagsFormat {
    private TagsFormat() {}

    /** Omits the validation of the SDK's formatter, which rejects the empty values that a put may contain. */
    public static String format(SortedMap<String, String> tags) {
        var text = new StringBuilder(64).append('[');
        for (Map.Entry<String, String> tag : tags.entrySet()) {
            text.append(text.length() == 1 ? "\"" : ",\"")
                    .append(tag.getKey())
                    .append('=')
                    .append(tag.getValue())
                    .append('"');
        }
        return text.append(']').toString();
    }

    public static SortedMap<String, String> parse(String text) {
        try {
            return TimeseriesResponseFactory.parseTagsOrAttrs(text);
        } catch (ClientException | IndexOutOfBoundsException e) {
            throw invalidParameter("Invalid tags or attributes string.");
        }
    }
}
