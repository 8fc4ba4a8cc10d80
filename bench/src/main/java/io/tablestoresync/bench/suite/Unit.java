package io.tablestoresync.bench.suite;

import io.tablestoresync.bench.scenario.SampleStats;
import java.util.Locale;

/** The display format of a number. */
public enum Unit {
    TIMES("%.2f", 1, "x"),
    PERCENT("%.1f", 100, "%"),
    EXTRA_PERCENT("%+.0f", 100, "%"),
    SECONDS("%.2f", 1, " s"),
    MEGABYTES("%.0f", 1, " MB"),
    COUNT("%,.0f", 1, "");

    private final String pattern;
    private final int factor;
    private final String suffix;

    Unit(String pattern, int factor, String suffix) {
        this.pattern = pattern;
        this.factor = factor;
        this.suffix = suffix;
    }

    public String format(double value) {
        return formatDigits(value) + suffix;
    }

    public String format(SampleStats stats) {
        String median = format(stats.median());
        String min = formatDigits(stats.min());
        String max = formatDigits(stats.max());
        return min.equals(max) ? median : median + " (" + min + " to " + max + ")";
    }

    private String formatDigits(double value) {
        return String.format(Locale.ROOT, pattern, value * factor);
    }
}
