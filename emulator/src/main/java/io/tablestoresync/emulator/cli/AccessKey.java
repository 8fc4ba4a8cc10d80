package io.tablestoresync.emulator.cli;

import static com.google.common.base.Preconditions.checkArgument;

/** The argument {@code ID:SECRET}. */
record AccessKey(String id, String secret) {
    static AccessKey parse(String text) {
        int colon = text.indexOf(':');
        checkArgument(colon > 0 && colon < text.length() - 1, "expected ID:SECRET");
        return new AccessKey(text.substring(0, colon), text.substring(colon + 1));
    }
}
