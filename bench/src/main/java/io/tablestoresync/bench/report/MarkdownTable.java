package io.tablestoresync.bench.report;

import java.util.List;

final class MarkdownTable {
    private final StringBuilder text = new StringBuilder();

    MarkdownTable(List<String> headings) {
        add(headings);
        text.append("|---".repeat(headings.size())).append("|\n");
    }

    void add(List<String> cells) {
        text.append("| ").append(String.join(" | ", cells)).append(" |\n");
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
