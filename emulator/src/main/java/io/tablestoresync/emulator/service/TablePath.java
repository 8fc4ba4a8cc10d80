package io.tablestoresync.emulator.service;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import java.util.List;

/** A table and its instance, written {@code instance/table}. */
public record TablePath(String instance, String table) {
    public static TablePath parse(String text) {
        List<String> parts = Splitter.on('/').omitEmptyStrings().splitToList(text);
        checkArgument(parts.size() == 2, "expected INSTANCE/TABLE but got '%s'", text);
        return new TablePath(parts.get(0), parts.get(1));
    }

    @Override
    public String toString() {
        return instance + "/" + table;
    }
}
