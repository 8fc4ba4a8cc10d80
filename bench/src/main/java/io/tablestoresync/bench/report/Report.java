package io.tablestoresync.bench.report;

import io.tablestoresync.bench.scenario.Metric;
import io.tablestoresync.bench.scenario.Results;
import io.tablestoresync.bench.scenario.Sample;
import io.tablestoresync.bench.scenario.Scenario;
import io.tablestoresync.bench.suite.SpeedSuite;
import io.tablestoresync.bench.suite.Suite;
import io.tablestoresync.bench.suite.Suites;
import io.tablestoresync.bench.suite.SummaryMetric;
import io.tablestoresync.bench.suite.Threshold;
import io.tablestoresync.bench.suite.Unit;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A Markdown report: every summary metric against its threshold, then the underlying measurements. */
public record Report(ResultStore store) {
    private record Column(String heading, Metric metric, Unit unit) {}

    private static final List<Column> COLUMNS = List.of(
            new Column("Wall", Metric.WALL_SECONDS, Unit.SECONDS),
            new Column("CPU", Metric.CPU_SECONDS, Unit.SECONDS),
            new Column("Rows per CPU-second", Metric.ROWS_PER_CPU_SECOND, Unit.COUNT),
            new Column("Peak RSS", Metric.PEAK_RSS_MEGABYTES, Unit.MEGABYTES),
            new Column("Peak threads", Metric.PEAK_THREAD_COUNT, Unit.COUNT),
            new Column("Time to catch up", Metric.CATCH_UP_SECONDS, Unit.SECONDS),
            new Column("Bytes sent per row", Metric.BYTES_PER_ROW, Unit.COUNT),
            new Column("Emulator CPU", Metric.EMULATOR_CPU_SECONDS, Unit.SECONDS),
            new Column("Share of a core", Metric.CORE_SHARE, Unit.PERCENT),
            new Column("Lag, p50", Metric.MEDIAN_LAG_SECONDS, Unit.SECONDS),
            new Column("Lag, p99", Metric.P99_LAG_SECONDS, Unit.SECONDS),
            new Column("Lag, max", Metric.MAX_LAG_SECONDS, Unit.SECONDS));

    /** Writes the report and its chart to the results directory, and returns the report. */
    public String write() throws IOException {
        List<SummaryMetric> summaryMetrics = new ArrayList<>();
        var details = new StringBuilder();
        for (Suite suite : Suites.ALL) {
            Results results = store.load(suite);
            summaryMetrics.addAll(suite.computeSummary(results));
            if (!results.samples().isEmpty()) {
                details.append("\n### %s\n\n%s\n\n%s"
                        .formatted(suite.getName(), results.setting(), formatMeasurements(suite, results)));
            }
        }
        String report = "## Summary\n\n" + formatSummary(summaryMetrics)
                + (details.isEmpty() ? "" : "\n## Measurements\n" + details);
        Files.writeString(store.directory().resolve("report.md"), report);
        writeChart();
        return report;
    }

    public static String formatSummary(List<SummaryMetric> summaryMetrics) {
        var table = new MarkdownTable(List.of("Metric", "Median (range)", "Required", "Stretch goal", "Result"));
        summaryMetrics.forEach(metric -> table.add(formatCells(metric)));
        return table.toString();
    }

    private void writeChart() throws IOException {
        var speed = new SpeedSuite();
        Results results = store.load(speed);
        List<BarChart.Bar> bars = speed.getScenarios(results.rows()).stream()
                .flatMap(scenario -> results.getStats(Metric.ROWS_PER_CPU_SECOND, scenario).stream()
                        .map(stats -> new BarChart.Bar(scenario.program().getLabel(), stats.median())))
                .toList();
        String title =
                "Rows per CPU-second, copying " + Unit.COUNT.format((double) results.rows()) + " rows on the emulator";
        Files.writeString(store.directory().resolve("speed.svg"), new BarChart(title, bars).toSvg());
    }

    private static List<String> formatCells(SummaryMetric metric) {
        Threshold threshold = metric.threshold();
        Unit unit = threshold.unit();
        return List.of(
                metric.name(),
                metric.value().map(unit::format).orElse(""),
                unit.format(threshold.required()),
                threshold.stretchGoal() == null ? "" : unit.format(threshold.stretchGoal()),
                metric.value().map(stats -> threshold.evaluate(stats.median())).orElse("not measured"));
    }

    private static MarkdownTable formatMeasurements(Suite suite, Results results) {
        List<String> headings = new ArrayList<>(List.of("Program", "Copy", "Runs"));
        List<Column> columns = COLUMNS.stream()
                .filter(column -> results.samples().stream()
                        .anyMatch(sample -> column.metric().extract(sample).isPresent()))
                .toList();
        columns.forEach(column -> headings.add(column.heading()));
        headings.add("Digest");
        var table = new MarkdownTable(headings);
        List<Scenario> order = suite.getScenarios(results.rows());
        results.samples().stream()
                .map(Sample::scenario)
                .distinct()
                .sorted(Comparator.comparingInt(order::indexOf))
                .forEach(scenario -> table.add(formatCells(scenario, results, columns)));
        return table;
    }

    private static List<String> formatCells(Scenario scenario, Results results, List<Column> columns) {
        List<Sample> samples = results.getSamples(scenario);
        List<String> cells = new ArrayList<>(List.of(
                scenario.program().getLabel(), scenario.describeConditions(), Integer.toString(samples.size())));
        for (Column column : columns) {
            cells.add(results.getStats(column.metric(), scenario)
                    .map(column.unit()::format)
                    .orElse(""));
        }
        cells.add("`" + samples.get(0).written().digest() + "`");
        return cells;
    }
}
