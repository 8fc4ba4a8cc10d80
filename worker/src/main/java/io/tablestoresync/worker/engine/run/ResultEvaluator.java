package io.tablestoresync.worker.engine.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.Verification;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.RunTotals;
import io.tablestoresync.worker.engine.state.StreamWindow;
import io.tablestoresync.worker.engine.state.UnitCounters;
import io.tablestoresync.worker.engine.task.ChangedKeyFilter;
import org.jspecify.annotations.Nullable;

/** Decides the result of a run that has done all its steps, and words it. */
public final class ResultEvaluator {
    private ResultEvaluator() {}

    /**
     * The summary of one table or many.
     *
     * @param snapshotRowCount how many of the written rows came from a snapshot; null if that is unknown
     */
    public static String summarize(
            CopyConfig copy, RowCounts rows, @Nullable Long snapshotRowCount, String source, String target) {
        if (copy.mode() == Mode.VERIFY) {
            return "Compared %d rows of %s with %s.".formatted(rows.read(), source, target);
        }
        String written;
        if (!copy.readsStream()) {
            written = rows.written() + " rows";
        } else if (snapshotRowCount == null) {
            written = rows.written() + " rows and changes";
        } else {
            written = (snapshotRowCount == 0 ? "" : snapshotRowCount + " rows and ")
                    + (rows.written() - snapshotRowCount) + " changes";
        }
        String rejected = rows.rejected() == 0 ? "" : "; " + rows.rejected() + " rejected";
        String expired = rows.expired() == 0 ? "" : "; " + rows.expired() + " expired";
        return "Copied %s from %s to %s%s%s.".formatted(written, source, target, rejected, expired);
    }

    static RunRecord.RunResult evaluate(CopyConfig copy, RunRecord run) {
        RunTotals totals = run.totals();
        RowCounts rows = totals.copy().rows();
        if (totals.comparison() == null) {
            return new RunRecord.RunResult(null, summarize(copy, run), rows);
        }

        Verification differences = totals.sumDifferences();
        boolean repaired = totals.repair() != null || differences.repaired() > 0;
        if (isAcceptable(copy, run)) {
            String repairs = repaired ? ", after repairing " + differences.repaired() : "";
            String message = "%s Verified: %s%s.".formatted(summarize(copy, run), differences.formatCounts(), repairs);
            return new RunRecord.RunResult(null, message, rows);
        }
        String message = "%s differs from %s: %s.".formatted(copy.target(), copy.source(), differences.formatCounts())
                + " The source may have changed in ways that its stream does not show."
                + " tablestore-sync rejects lists the keys"
                + (repaired || differences.missing() + differences.different() == 0
                        ? "."
                        : ", and repair: true rewrites the rows.")
                + (hasForbiddenExtraRows(copy, run)
                        ? " The target was created for this source alone; target.allow: [ExtraRows] accepts its"
                                + " extra rows."
                        : "");
        return new RunRecord.RunResult(Reason.VerificationFailed, message, rows);
    }

    /** Differences are acceptable only in rows and series that the target rejected within {@code errorLimit}. */
    static boolean isAcceptable(CopyConfig copy, RunRecord run) {
        RunTotals totals = run.totals();
        RunTotals.Comparison rows = requireNonNull(totals.comparison());
        UnitCounters written = requireNonNullElse(totals.repair(), totals.copy());
        // Equal sums of key hashes prove that even for more differences than have their keys stored.
        return !hasForbiddenExtraRows(copy, run)
                && (totals.attributes() == null || isAllRejected(totals.attributes()))
                && (isAllRejected(rows) || rows.keyHashSum() == written.keyHashSum());
    }

    private static boolean hasForbiddenExtraRows(CopyConfig copy, RunRecord run) {
        return run.totals().sumDifferences().extra() > 0 && ChangedKeyFilter.areExtraRowsErrors(copy, run.tables());
    }

    private static boolean isAllRejected(RunTotals.Comparison comparison) {
        return comparison.counts().missing() + comparison.counts().different()
                == requireNonNullElse(comparison.rejectedCount(), 0L);
    }

    private static String summarize(CopyConfig copy, RunRecord run) {
        StreamWindow window = run.window();
        RowCounts ownRows = run.totals().copy().rows();
        RowCounts rows = RunReportBuilder.addEarlierRuns(run, ownRows);
        Long snapshotRowCount = run.totals().snapshotRowCount();
        if (rows.written() != ownRows.written()) {
            snapshotRowCount = null;
        } else if (snapshotRowCount == null && window != null && !window.hasSnapshot()) {
            snapshotRowCount = 0L;
        }
        String source = copy.source().toString();
        String summary =
                summarize(copy, rows, snapshotRowCount, source, copy.target().toString());
        if (window == null || !window.isExtended()) {
            return summary;
        }
        return summary + " It continued past the requested end to " + window.getReachedEnd()
                + ", because a snapshot or an earlier run may have copied data up to that time.";
    }
}
