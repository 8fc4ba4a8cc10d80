package io.tablestoresync.bench.report;

import io.tablestoresync.bench.suite.Unit;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A zero-based horizontal bar chart with the first bar highlighted. The background is opaque for dark pages. */
record BarChart(String title, List<Bar> bars) {
    private static final int WIDTH = 640;
    private static final int LINE_HEIGHT = 36;
    private static final int BAR_HEIGHT = 24;
    private static final int BAR_LEFT = 140;
    private static final int MAX_BAR_LENGTH = 410;
    private static final int GAP = 8;

    record Bar(String label, double value) {}

    String toSvg() {
        String content =
                IntStream.range(0, bars.size()).mapToObj(this::formatBar).collect(Collectors.joining());
        return """
                <svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" font-family="sans-serif" font-size="14">
                <rect width="100%%" height="100%%" fill="#fff"/>
                <text x="16" y="26" font-weight="bold">%s</text>
                %s</svg>
                """.formatted(WIDTH, getTopOffset(bars.size()), title, content);
    }

    private String formatBar(int index) {
        Bar bar = bars.get(index);
        double maxValue = bars.stream().mapToDouble(Bar::value).max().orElseThrow();
        long length = Math.round(MAX_BAR_LENGTH * bar.value() / maxValue);
        return """
                <g transform="translate(%s %s)">
                  <text x="%s" y="17" text-anchor="end">%s</text>
                  <rect width="%s" height="%s" fill="%s"/>
                  <text x="%s" y="17">%s</text>
                </g>
                """.formatted(
                        BAR_LEFT,
                        getTopOffset(index),
                        -GAP,
                        bar.label(),
                        length,
                        BAR_HEIGHT,
                        index == 0 ? "#0969da" : "#8c959f",
                        length + GAP,
                        Unit.COUNT.format(bar.value()));
    }

    private static int getTopOffset(int index) {
        return (index + 1) * LINE_HEIGHT + GAP;
    }
}
