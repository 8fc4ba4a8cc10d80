package io.tablestoresync.worker.engine.run;

import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.Glob;
import io.tablestoresync.api.resolve.Selection;
import io.tablestoresync.api.spec.FieldMapping;
import io.tablestoresync.api.spec.SyncJobSpec;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.Connector;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.state.RunRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rejects a spec that names a table, measurement or column that the source does not have. It may scan the whole source,
 * so it runs once, before a copy is first stored: a stored run or job record implies that it passed. It writes nothing.
 */
public record SourceCheck(SyncJobSpec spec, Connector connector, CancellationToken cancellation) {

    /** Whether storing {@code next} starts a copy of one table, rather than joining, resuming or continuing one. */
    static boolean isRequired(@Nullable RunRecord stored, RunRecord next) {
        if (next.owner().jobRunId() != null) {
            // A job of many tables is checked as a whole, before its job record is stored.
            return false;
        }
        return stored == null
                || !stored.belongsTo(next.identity().hash(), null)
                || (next.owner().invocation() == null && stored.id() != next.id())
                || stored.hasFailedWith(Reason.UnknownField);
    }

    /** {@code copies} has one element for each selected table. */
    public void checkNames(List<CopyConfig> copies) {
        if (copies.isEmpty()) {
            return;
        }
        List<FieldMapping> items = requireNonNullElse(spec.fields(), List.of());
        checkTablePatterns(items, copies);
        checkMeasurement(copies);
        new ColumnSearch(items, copies, connector, cancellation).checkColumns();
    }

    private static void checkTablePatterns(List<FieldMapping> items, List<CopyConfig> copies) {
        List<String> tables = copies.stream().map(copy -> copy.source().table()).toList();
        for (int index = 0; index < items.size(); index++) {
            FieldMapping item = items.get(index);
            List<String> unmatched = item.tables() == null || Boolean.TRUE.equals(item.optional())
                    ? List.of()
                    : Glob.findUnmatched(item.tables(), tables);
            if (!unmatched.isEmpty()) {
                throw new RunFailure(
                        Reason.UnknownField,
                        ("fields[%d].tables: '%s' matches no selected table. Correct the pattern (letter case"
                                        + " matters), or set optional: true on the item.")
                                .formatted(index, unmatched.get(0)));
            }
        }
    }

    private void checkMeasurement(List<CopyConfig> copies) {
        Selection selection = copies.get(0).selection();
        if (selection.measurement() == null) {
            return;
        }
        List<ColumnScan> scans = createScans(copies, selection.withoutRanges());
        if (scans.stream().noneMatch(SourceCheck::findRow)
                && createScans(copies, Selection.ALL).stream().anyMatch(SourceCheck::findRow)) {
            throw scans.stream()
                    .flatMap(scan -> scan.getError().stream())
                    .findFirst()
                    .orElseGet(() -> new RunFailure(
                            Reason.NothingSelected,
                            ("source.measurement: the source has points, but none of measurement '%1$s'. Correct the"
                                            + " name (letter case matters). If it may be absent, select it with"
                                            + " source.filter: measurement == \"%1$s\" instead.")
                                    .formatted(selection.measurement())));
        }
    }

    private List<ColumnScan> createScans(List<CopyConfig> copies, Selection selection) {
        return copies.stream()
                .map(copy -> new ColumnScan(copy, List.of(selection), connector, cancellation))
                .toList();
    }

    private static boolean findRow(ColumnScan scan) {
        while (scan.hasNext() && scan.getRowCount() == 0) {
            scan.readNext();
        }
        return scan.getRowCount() > 0;
    }
}
