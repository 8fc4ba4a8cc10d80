package io.tablestoresync.operator.syncjob;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resolve.Durations;
import io.tablestoresync.api.resource.RunRecord;
import io.tablestoresync.api.resource.SyncJobStatus;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.spec.Source;
import io.tablestoresync.api.spec.SyncJobSpec;
import io.tablestoresync.api.status.CountFormat;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.StreamStatus;
import io.tablestoresync.api.status.TableStatus;
import io.tablestoresync.operator.status.EnumNames;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The columns of {@code kubectl get syncjobs}. */
final class PrinterColumns {
    private PrinterColumns() {}

    static SyncJobStatus.Summary buildSummary(SyncJobSpec spec, Report report, @Nullable RunRecord run) {
        return new SyncJobStatus.Summary(
                EnumNames.toUpperCamel(requireNonNullElse(spec.mode(), Mode.FULL)),
                spec.source().dataSource() + "/" + formatSourceTables(spec.source(), report),
                spec.target().dataSource() + "/" + formatTargetTables(spec, report, run),
                report.rows() == null
                        ? null
                        : CountFormat.abbreviate(report.rows().read()),
                report.rowsPerSecond() == null ? null : CountFormat.abbreviate(report.rowsPerSecond()) + "/s");
    }

    static @Nullable String formatLag(Report report) {
        StreamStatus stream = report.stream();
        return report.phase() != Phase.RUNNING || stream == null || stream.lagSeconds() == null
                ? null
                : Durations.format(Duration.ofSeconds(stream.lagSeconds()));
    }

    private static String formatSourceTables(Source source, Report report) {
        if (source.tables() == null) {
            return findOnlyTable(report).map(TableStatus::source).orElse(requireNonNull(source.table()));
        }
        if (report.tableCounts() != null) {
            int total = report.tableCounts().total();
            return total + (total == 1 ? " table" : " tables");
        }
        List<String> patterns = source.tables().include();
        return patterns.size() == 1 ? patterns.get(0) : patterns.size() + " patterns";
    }

    /** Returns the unexpanded template while its placeholders cannot be resolved. */
    private static String formatTargetTables(SyncJobSpec spec, Report report, @Nullable RunRecord run) {
        String template = requireNonNullElse(spec.target().table(), "${table}");
        if (spec.source().tables() != null) {
            return template.replace("${table}", "*");
        }
        String recorded = run == null ? null : run.order().target();
        String expanded =
                template.replace("${table}", requireNonNull(spec.source().table()));
        return findOnlyTable(report).map(TableStatus::target).orElse(requireNonNullElse(recorded, expanded));
    }

    private static Optional<TableStatus> findOnlyTable(Report report) {
        return Optional.ofNullable(report.tables())
                .flatMap(tables -> tables.stream().findFirst());
    }
}
