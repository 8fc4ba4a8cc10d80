package io.tablestoresync.worker.engine.run;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ChangeLogWriter;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.Stage;
import io.tablestoresync.worker.engine.state.StreamWindow;
import org.jspecify.annotations.Nullable;

/**
 * The run that the CLI would start or resume now, after every check that precedes its first write.
 *
 * @param window null unless it reads the source's stream
 * @param replacesTarget whether it would drop the target
 */
public record PreflightResult(
        ResolvedJob job,
        InspectedTables tables,
        @Nullable StreamWindow window,
        boolean replacesTarget,
        boolean createsChangeLog) {
    /** Throws the failure that the run would have. It writes nothing. */
    public static PreflightResult compute(TableRequest table, WorkerContext context, CancellationToken cancellation) {
        RunView view = context.state().readView(true, cancellation).orElse(null);
        ScheduledRun scheduled = new RunScheduler(table, context.timing(), context.now(), true).predictNext(view);
        ResolvedJob job = table.resolve(scheduled.scheduledAt());
        WorkerContext runContext = context.forCopy(job.copy());
        RunInitializer initializer = new RunInitializer(table, job, scheduled, runContext, cancellation);
        InspectedTables tables = initializer.inspectTables(view);
        RunRecord run = initializer.computeRun(view, tables).run();
        if (run.result() != null) {
            throw new RunFailure(
                    requireNonNull(run.result().failure()), run.result().message());
        }

        StreamWindow window = run.window();
        boolean replacesTarget = run.stage() == Stage.SAVE_DEFINITION;
        if (replacesTarget) {
            tables.admin().serializeDefinition(requireNonNull(tables.target()), cancellation);
        }
        if (run.stage().isSetup()) {
            SourceTime changesFrom = window == null || window.hasSnapshot() ? null : window.keepFrom();
            tables.admin().checkRows(tables.expectedTarget(), changesFrom, cancellation);
        }
        ChangeLogWriter changeLog = runContext.connector().createChangeLog(job.copy(), tables.source());
        return new PreflightResult(
                job, tables, window, replacesTarget, changeLog != null && !changeLog.checkTable(cancellation));
    }
}
