package io.tablestoresync.bench.emulator;

import java.util.Locale;

/** The schema and data distribution of a generated table. */
public enum DataProfile {
    STANDARD,
    SHORT_SERIES,
    MANY_FIELDS,
    LARGE_VALUES,
    CUSTOM_KEYS,
    SKEWED,
    MAPPED,
    WIDE;

    /** The value in the emulator's options. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
