package io.tablestoresync.worker.app.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.TablePlan;
import io.tablestoresync.api.status.TableStatus;
import io.tablestoresync.api.status.Window;
import io.tablestoresync.worker.app.dryrun.DryRunResult;
import io.tablestoresync.worker.engine.state.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Formats a dry run result as text. */
final class PlanFormatter {
    private static final String INDENT = "  ";

    private PlanFormatter() {}

    static List<String> formatPlan(DryRunResult result) {
        List<String> lines = new ArrayList<>(formatParametersAndWindow(result.report()));
        for (DryRunResult.Table table : result.tables()) {
            lines.addAll(formatTable(table.status()));
            if (!table.firstRows().isEmpty()) {
                lines.add(INDENT + "First rows:");
            }
            for (DryRunResult.SampleRow row : table.firstRows()) {
                // JSON escapes control characters, so a value cannot inject terminal escape sequences.
                lines.add(INDENT + INDENT + Json.write(row.key()) + " " + Json.write(row.fields()));
            }
            lines.add("");
        }
        return lines;
    }

    static List<String> formatParametersAndWindow(Report report) {
        List<String> lines = new ArrayList<>();
        requireNonNullElse(report.parameters(), Map.<String, String>of())
                .forEach((name, value) -> lines.add("Parameter %s: %s".formatted(name, value)));
        Window window = Window.of(report.stream());
        if (window != null) {
            lines.add("Window: from %s to %s".formatted(window.from(), requireNonNullElse(window.to(), "now")));
        }
        return lines;
    }

    static List<String> formatTable(TableStatus table) {
        String pair = table.source() + " -> " + table.target();
        TablePlan plan = table.plan();
        if (plan == null) {
            return List.of(
                    "%s: %s%s".formatted(pair, table.reason(), table.message() == null ? "" : ". " + table.message()));
        }
        List<String> lines = new ArrayList<>(List.of("%s: %s (%s)".formatted(pair, plan.action(), plan.kind())));
        List<List<String>> rows = new ArrayList<>(List.of(List.of("NAME", "ROLE", "TYPE", "FROM")));
        for (TablePlan.Column column : plan.columns()) {
            String name = stripControlCharacters(column.name());
            rows.add(List.of(name, column.role(), requireNonNullElse(column.type(), "?"), formatOrigin(column)));
        }
        lines.addAll(alignColumns(rows));
        table.notes().forEach(note -> lines.add(INDENT + "Note: " + stripControlCharacters(note)));
        if (table.message() != null) {
            lines.add("%s%s: %s".formatted(INDENT, table.reason(), stripControlCharacters(table.message())));
        }
        return lines;
    }

    private static List<String> alignColumns(List<List<String>> rows) {
        int[] widths = new int[rows.get(0).size()];
        rows.forEach(row -> Arrays.setAll(
                widths, index -> Math.max(widths[index], row.get(index).length())));
        String format =
                Arrays.stream(widths).mapToObj(width -> "%-" + width + "s").collect(joining("  ", INDENT, ""));
        return Lists.transform(rows, row -> format.formatted(row.toArray()).stripTrailing());
    }

    private static String formatOrigin(TablePlan.Column column) {
        String from = requireNonNullElse(column.from(), column.sourceType() == null ? "" : column.name());
        return stripControlCharacters(column.sourceType() == null ? from : from + " (" + column.sourceType() + ")");
    }

    /** Replaces control characters with spaces, to prevent terminal escape sequence injection. */
    static String stripControlCharacters(String text) {
        return text.replaceAll("\\p{Cc}", " ");
    }
}
