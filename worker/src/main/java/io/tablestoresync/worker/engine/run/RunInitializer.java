package io.tablestoresync.worker.engine.run;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.history.HistoryMigration;
import io.tablestoresync.worker.engine.history.PairState;
import io.tablestoresync.worker.engine.history.Requester;
import io.tablestoresync.worker.engine.history.TargetGuard;
import io.tablestoresync.worker.engine.run.ResumePolicy.Action;
import io.tablestoresync.worker.engine.state.Checkpoint;
import io.tablestoresync.worker.engine.state.Clocks;
import io.tablestoresync.worker.engine.state.Owner;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.Stage;
import io.tablestoresync.worker.engine.state.StreamWindow;
import io.tablestoresync.worker.engine.task.TableIdentity;
import io.tablestoresync.worker.engine.task.TaskContext;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Inspects the tables, rejects a run that would lose data, and stores the run that the worker takes part in. */
record RunInitializer(
        TableRequest table,
        ResolvedJob job,
        ScheduledRun scheduled,
        WorkerContext context,
        CancellationToken cancellation) {
    record Initialized(RunView view, TaskContext taskContext) {}

    /** For {@link Action#CONFIRM}: the stored result, unless the target has been dropped or recreated. */
    Optional<Report> confirmResult(RunRecord run) {
        Report result = new RunReportBuilder(job).buildFinal(run);
        Owner requester = scheduled.owner();
        boolean recreatedResource = requester.uid() != null && !requester.isSameResource(run.owner());
        return context.findSameTarget(run.tables(), cancellation)
                .map(target -> recreatedResource ? RunReportBuilder.markAlreadyDone(result) : result);
    }

    /**
     * Empty if another worker changed the run first, so that the decision has to be made again.
     *
     * @param view read before the tables are inspected, so that a target that it records is never found missing
     */
    Optional<Initialized> initialize(@Nullable RunView view) {
        InspectedTables tables;
        Transition next;
        try {
            tables = inspectTables(view);
            next = computeRun(view, tables);
        } catch (RunFailure e) {
            // Another worker may since have dropped the target for Replace, or finished the cutover.
            if ((e.getReason() == Reason.TableNotFound || e.getReason() == Reason.OverwritePrimary)
                    && !getRevision(readView()).equals(getRevision(Optional.ofNullable(view)))) {
                return Optional.empty();
            }
            throw e;
        }

        if (SourceCheck.isRequired(view == null ? null : view.run(), next.run())) {
            new SourceCheck(table.request().spec(), context.connector(), cancellation).checkNames(List.of(job.copy()));
        }
        TaskContext taskContext = createTaskContext(tables);
        if (taskContext.changeLog() != null) {
            // A resumed run skips the prepare stage, which has the other check of the change log.
            taskContext.changeLog().checkTable(cancellation);
        }
        if (tables.raisesRetention() && TargetGuard.mayWrite(job, next.run())) {
            tables.admin().updateRetention(requireNonNull(tables.target()), tables.expectedTarget(), cancellation);
            taskContext.guard().recordRetention(tables.expectedTarget(), cancellation);
        }
        Optional<RunView> stored = save(view, next);
        stored.ifPresent(joined ->
                logStart(joined, view != null && view.run().id() == joined.run().id()));
        return stored.map(joined -> new Initialized(joined, taskContext));
    }

    InspectedTables inspectTables(@Nullable RunView view) {
        ReadOnlyCheck.check(table.request());
        try {
            return new PreflightCheck(job.copy(), context, cancellation)
                    .inspect(view == null ? null : view.run().tables());
        } catch (RunFailure e) {
            // That a replicated table was recreated matters more than any problem with its new schema.
            throw view != null && isSourceRecreated(view.run())
                    ? TableIdentity.sourceChanged(job.copy().source(), view.run())
                    : e;
        }
    }

    /** Throws if the run may not write its target. It writes nothing. */
    Transition computeRun(@Nullable RunView view, InspectedTables tables) {
        TargetGuard guard = createGuard(tables);
        TableDescriptor target = tables.target();
        Supplier<PairState> pair =
                Suppliers.memoize(() -> target == null ? PairState.NONE : guard.readPair(target, cancellation));
        Clocks clocks = context.readClocks();
        var startPolicy = new StartPolicy(job, scheduled, tables, pair, view, clocks);
        var factory = new RunFactory(job, scheduled, table.membership(), tables, startPolicy, clocks);
        Transition next = applyAction(view, factory, clocks);
        if (view != null && next.run().id() == view.run().id()) {
            next = new RunRewinder(job, view, next.run(), context.timing(), clocks).applyRetention(next.plan(), tables);
        }

        RunRecord run = next.run();
        if (TargetGuard.mayWrite(job, run)) {
            guard.check(run, pair.get());
            if (run.tables().mayHaveOrphans() && !run.tables().reversible()) {
                throw FailurePolicy.orphansUndetectable(job.copy());
            }
        }
        return next;
    }

    private Transition applyAction(@Nullable RunView view, RunFactory factory, Clocks clocks) {
        if (view == null || !view.run().belongsTo(job.hash(), scheduled.owner().jobRunId())) {
            return factory.create(view == null ? null : view.run(), false);
        }
        return switch (scheduled.action()) {
            case CONTINUE -> factory.createSuccessor(view, resolveCopy(view.run()));
            case RECOVER -> factory.create(view.run(), true);
            default -> new RunResumer(job, scheduled, view, factory, context.timing(), clocks).resume();
        };
    }

    private boolean isSourceRecreated(RunRecord run) {
        return run.window() != null
                && run.belongsTo(job.hash(), scheduled.owner().jobRunId())
                && run.owner().hasSameRerun(scheduled.owner())
                && resolveCopy(run).source().equals(job.copy().source())
                && context.connector()
                        .source()
                        .detect(run.tables().kind(), cancellation)
                        .filter(source -> !TableIdentity.matches(run.tables().source(), source))
                        .isPresent();
    }

    private Optional<RunView> save(@Nullable RunView view, Transition next) {
        RunRecord run = next.run();
        if (view != null) {
            if (view.run().equals(run)) {
                return Optional.of(view);
            }
            HistoryMigration.archiveIfLegacy(context.state(), view.run(), cancellation);
        }
        context.writeOrCreateStore(state -> state.saveRun(view, run, next.plan(), cancellation), cancellation);
        // This write may have been committed without a response, or an equal one of another worker, so a read decides.
        return readView().filter(read -> {
            RunRecord stored = read.run();
            return stored.identity().equals(run.identity())
                    && stored.owner().equals(run.owner())
                    && stored.step().number() >= run.step().number()
                    && (stored.result() == null || stored.equals(run));
        });
    }

    private void logStart(RunView view, boolean resumes) {
        RunRecord run = view.run();
        StreamWindow window = run.window();
        List<Checkpoint> shards = run.stage() == Stage.REPLICATE ? view.listShardCheckpoints() : List.of();
        SourceTime offset =
                window == null ? null : window.computeWatermark(shards).time();
        RowCounts rows = new RunReportBuilder(job).countStoredRows(run, view);
        String resumeMessage = scheduled.hasPeers() ? "Joining the run." : "Resuming the run from its checkpoints.";
        context.log()
                .atInfo("run-start")
                .addKeyValue("target", job.copy().target())
                .addKeyValue("mode", job.copy().mode())
                .addKeyValue("stage", run.stage())
                .addKeyValue("rowsRead", rows.read())
                .addKeyValue("offset", offset)
                .log(resumes ? resumeMessage : "Starting a new run.");
    }

    private TaskContext createTaskContext(InspectedTables tables) {
        Instant createdAt = Instant.ofEpochMilli(
                tables.target() == null ? 0 : tables.target().createdMillis());

        return new TaskContext(
                job,
                context.connector(),
                createdAt,
                tables.admin(),
                tables.pipeline(),
                tables.expectedTarget(),
                createGuard(tables),
                context.connector().createChangeLog(job.copy(), tables.source()),
                context.limits(),
                context.state(),
                context.retries(),
                context.timing(),
                context.log());
    }

    private TargetGuard createGuard(InspectedTables tables) {
        Requester requester = table.createRequester(context.state());
        return new TargetGuard(job.copy(), requester, tables.source(), context.locations(), context.timing());
    }

    private CopyConfig resolveCopy(RunRecord run) {
        return table.resolve(run.identity().scheduledAt()).copy();
    }

    private Optional<RunView> readView() {
        return context.state().readView(false, cancellation);
    }

    private static Optional<String> getRevision(Optional<RunView> view) {
        return view.map(read -> read.runRow().revision());
    }
}
