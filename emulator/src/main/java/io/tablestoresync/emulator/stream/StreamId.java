package io.tablestoresync.emulator.stream;

import static io.tablestoresync.emulator.service.ServiceException.require;

import io.tablestoresync.emulator.service.Instance;
import io.tablestoresync.emulator.service.ServiceException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Identifies a stream by its table and creation time. */
public record StreamId(String table, long createdMicros) {
    private static final Pattern PATTERN = Pattern.compile("(\\w+)_(\\d{1,18})");

    static StreamId parse(String text) {
        Matcher match = PATTERN.matcher(text);
        require(match.matches(), "Invalid stream id.");
        return new StreamId(match.group(1), Long.parseLong(match.group(2)));
    }

    /** Returns the table, or throws if this is not the id of its current stream. */
    StreamedTable resolveTable(Instance instance) {
        StreamedTable found = instance.getTable(table, StreamedTable.class);
        if (!found.getStream().getId().equals(this)) {
            throw ServiceException.noSuchStream();
        }
        return found;
    }

    @Override
    public String toString() {
        return table + "_" + createdMicros;
    }
}
