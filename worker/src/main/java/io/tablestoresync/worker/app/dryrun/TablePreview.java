package io.tablestoresync.worker.app.dryrun;

import static io.tablestoresync.api.status.Phase.FAILED;
import static io.tablestoresync.api.status.Phase.PLANNED;
import static io.tablestoresync.worker.app.dryrun.ColumnInference.toPascalCase;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.Selection;
import io.tablestoresync.api.resolve.TransformConfig;
import io.tablestoresync.api.spec.ErrorLimit;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.StreamStatus;
import io.tablestoresync.api.status.TablePlan;
import io.tablestoresync.api.status.TableStatus;
import io.tablestoresync.worker.app.dryrun.DryRunResult.SampleRow;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.Connector;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.run.InspectedTables;
import io.tablestoresync.worker.engine.run.PreflightResult;
import io.tablestoresync.worker.engine.run.WorkerContext;
import io.tablestoresync.worker.engine.state.StreamWindow;
import io.tablestoresync.worker.engine.state.TimeFormat;
import io.tablestoresync.worker.engine.task.TargetRecreator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The plan for one table.
 *
 * @param report Planned or Failed
 * @param sample null if no rows were read
 */
record TablePreview(
        Report report, List<SampleRow> rows, @Nullable SampleCounts sample) {
    static final String TARGET_HAS_ROWS = "The target already has rows.";

    /**
     * The row counts of the sample.
     *
     * @param inSnapshot whether the run would read these rows too, rather than only the stream
     * @param complete whether they are all the rows that the run would copy
     */
    record SampleCounts(RowCounts counts, boolean inSnapshot, boolean complete) {}

    /** {@code first} is false if an earlier table of the job has the same target, and so creates or empties it. */
    static TablePreview of(
            PreflightResult preflight,
            WorkerContext context,
            boolean first,
            Duration sampleTimeout,
            CancellationToken cancellation) {
        CopyConfig copy = preflight.job().copy();
        InspectedTables tables = preflight.tables();
        RowSample sample = RowSample.read(tables.pipeline(), sampleTimeout, cancellation);
        boolean creates = first && tables.target() == null;
        boolean replaces = first && preflight.replacesTarget();
        if (replaces && sample.complete && sample.rows.isEmpty()) {
            TargetRecreator.checkTargetEmpty(copy, tables.pipeline(), cancellation);
        }
        String action = copy.mode() == Mode.VERIFY ? "Compare" : creates ? "Create" : replaces ? "Replace" : "Write";
        var columns = ColumnInference.inferColumns(tables.source(), tables.expectedTarget(), copy.transform(), sample);
        TablePlan plan = new TablePlan(toPascalCase(tables.source().kind()), action, columns, 0);

        List<String> notes = new ArrayList<>(creates ? tables.admin().listUncopiedFeatures(cancellation) : List.of());
        if (preflight.createsChangeLog()) {
            notes.add("The change log %s will be created.".formatted(copy.sink().changeLog()));
        }
        notes.addAll(tables.admin().getWriteWarnings(tables.expectedTarget()));
        if (first) {
            getTargetContentNote(preflight, context, cancellation).ifPresent(notes::add);
        }
        notes.addAll(listNotes(copy.transform(), sample));

        StreamWindow window = preflight.window();
        StreamStatus stream = window == null ? null : buildStreamStatus(window);
        Map<String, String> parameters =
                preflight.job().parameters().isEmpty() ? null : preflight.job().parameters();
        String checked = "Checked %s and %s, and wrote nothing.".formatted(copy.source(), copy.target());
        String message = notes.contains(TARGET_HAS_ROWS) ? checked + " " + TARGET_HAS_ROWS : checked;
        var status = List.of(
                TableStatus.createPlanned(copy.source().table(), copy.target().table(), notes, plan));
        Report report = new Report(
                PLANNED, Reason.Planned, message, null, null, null, null, status, null, null, parameters, stream, null);
        boolean inSnapshot = window == null || window.hasSnapshot();
        // A run that reads only the stream may never read the sampled rows, so it fails only if none is valid.
        RowCounts counts = sample.counts;
        ErrorLimit errorLimit = preflight.job().settings().errorLimit();
        if ((inSnapshot || sample.rows.isEmpty()) && errorLimit.isExceededBy(counts.rejected(), counts.read())) {
            String failure = "%d of the first %d rows of %s would be rejected, which is over errorLimit: %s."
                    .formatted(counts.rejected(), counts.read(), copy.source(), sample.firstRejection);
            report = report.withState(FAILED, Reason.RowsRejected, failure);
        }
        boolean complete = sample.complete && inSnapshot && copy.mode() != Mode.VERIFY;
        List<SampleRow> rows = sample.rows.stream().map(SampleRow::of).toList();
        return new TablePreview(report, rows, new SampleCounts(counts, inSnapshot, complete));
    }

    /** Empty for a missing or empty target. A copy needs no read permission on its target, so a denial is no failure. */
    private static Optional<String> getTargetContentNote(
            PreflightResult preflight, WorkerContext context, CancellationToken cancellation) {
        CopyConfig copy = preflight.job().copy();
        TableDescriptor target = preflight.tables().target();
        if (target == null || copy.mode() == Mode.VERIFY) {
            return Optional.empty();
        }
        Connector connector = context.forCopy(copy).connector();
        try {
            boolean hasRows = connector
                    .openRaw(connector.target(), target, copy, Selection.ALL)
                    .source()
                    .anyPageMatches(rows -> rows.size() > 0, cancellation);
            return hasRows ? Optional.of(TARGET_HAS_ROWS) : Optional.empty();
        } catch (ServiceException e) {
            if (e.getKind().isRetryable()) {
                throw e;
            }
            return Optional.of(
                    "Whether the target has rows is unknown: reading it failed with %s.".formatted(e.getCode()));
        }
    }

    private static List<String> listNotes(TransformConfig transform, RowSample sample) {
        List<String> notes = new ArrayList<>();
        for (var mapping : transform.typeMappings()) {
            notes.add("%s fields become %s.".formatted(toPascalCase(mapping.from()), toPascalCase(mapping.to())));
        }
        if (transform.dropUnlisted()) {
            notes.add("Fields that are not listed are dropped.");
        }
        if (sample.counts.rejected() > 0) {
            notes.add("%d of the first %d rows would be rejected, because their transformation fails."
                    .formatted(sample.counts.rejected(), sample.counts.read()));
        }
        if (sample.rows.isEmpty() && sample.counts.read() > 0) {
            notes.add("None of the %s%d rows would be written."
                    .formatted(sample.complete ? "" : "first ", sample.counts.read()));
        }
        return notes;
    }

    private static StreamStatus buildStreamStatus(StreamWindow window) {
        String from = TimeFormat.formatNullable(window.from());
        String requestedEnd = window.isExtended() ? TimeFormat.formatNullable(window.requestedEnd()) : null;
        return new StreamStatus(from, TimeFormat.formatNullable(window.end()), requestedEnd, null, null, null, 0);
    }
}
