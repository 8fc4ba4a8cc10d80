package io.tablestoresync.api.status;

/** Abbreviates counts for a table column or a progress bar. */
public final class CountFormat {
    private static final String[] UNITS = {"k", "M", "G", "T", "P", "E"};

    private CountFormat() {}

    /** Returns for example 950, 8.4M or 310k. Rounds down, so that progress is never overstated. */
    public static String abbreviate(long count) {
        if (count < 1000) {
            return Long.toString(count);
        }
        int unit = 0;
        long tenths = count / 100;
        for (; tenths >= 10_000; tenths /= 1000) {
            unit++;
        }
        return tenths / 10 + (tenths < 100 && tenths % 10 != 0 ? "." + tenths % 10 : "") + UNITS[unit];
    }
}
