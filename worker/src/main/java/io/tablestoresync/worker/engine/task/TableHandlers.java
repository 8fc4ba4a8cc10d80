package io.tablestoresync.worker.engine.task;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.Digest;
import io.tablestoresync.worker.engine.connector.MetadataSync;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.SnapshotSource;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.connector.TableAdmin;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.RunTotals;
import io.tablestoresync.worker.engine.state.SplitPlan;
import io.tablestoresync.worker.engine.state.StreamWindow;
import io.tablestoresync.worker.engine.state.TableBinding;
import io.tablestoresync.worker.engine.state.WatermarkStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The stages that work on whole tables, before and after the rows are copied. All are idempotent. */
public record TableHandlers(TaskContext context, RunRecord run, SplitPlan plan, UnitTask task) {
    /** Many more than workers, so that skew evens out. */
    private static final int SPLITS_PER_WORKER = 128;

    private static final int MAX_SPLITS = 256;

    /** Data that expires this soon is not verified. Half of the margin must remain when the digests are compared. */
    private static final Duration EXPIRY_MARGIN = Duration.ofHours(1);

    /** The input of the next step. {@code attributes} is null unless verification found some that differ. */
    public record Result(
            @JsonProperty("tables") TableBinding tables,
            @JsonProperty("following") @Nullable StreamWindow window,
            @JsonProperty("plan") SplitPlan plan,
            @JsonProperty("attributes") RunTotals.@Nullable Comparison attributes) {}

    Result saveDefinition() {
        return new Result(new TargetRecreator(context, run.tables(), task).saveDefinition(), run.window(), plan, null);
    }

    Result prepare() {
        CancellationToken cancellation = task.cancellation();
        context.issues().deleteBefore(run, cancellation);
        if (context.changeLog() != null) {
            context.changeLog().createIfMissing(cancellation);
        }
        boolean creates = run.tables().target() == null;
        TableDescriptor target = creates ? createTarget() : context.checkTargetUnchanged(run.tables(), cancellation);
        TableBinding tables = creates ? bindCreatedTarget(target) : run.tables();
        context.startGracePeriod(tables);

        String targetIdentity = requireNonNull(tables.target());
        StreamWindow window = run.window();
        boolean hasSnapshot = window == null || window.hasSnapshot();
        SourceTime since = hasSnapshot ? null : requireNonNull(window).keepFrom();
        context.admin().checkRows(target, since, cancellation);
        SplitPlan next = plan;
        if (window != null) {
            window = window.extendTo(
                    context.watermarks().readLatest(targetIdentity, context.getSourceTime(), cancellation));
            next = next.withShards(new OffsetInitializer(context, window, cancellation).initialize(plan.shards()));
        }
        if (hasSnapshot) {
            next = next.withSplits(
                    createSplits(context.pipeline().source()),
                    tables.mayHaveOrphans() ? createSplits(context.pipeline().target()) : List.of(),
                    context.computeHorizonMicros(EXPIRY_MARGIN));
        }

        boolean bounded = !hasSnapshot && context.copy().mode() != Mode.CONTINUOUS;
        SourceTime end = bounded ? requireNonNull(window).end() : null;
        context.guard().recordStart(run.with(tables), target, context.getSourceTime(), cancellation);
        context.watermarks().recordStart(targetIdentity, end, context.getSourceTime(), cancellation);
        return new Result(tables, window, next, null);
    }

    Result check() {
        CancellationToken cancellation = task.cancellation();
        TableDescriptor target = context.checkTablesUnchanged(run, cancellation);
        if (context.copy().mode() == Mode.CONTINUOUS) {
            // Before the indexes are created, which could keep a later stopAt from being reached.
            checkSourceIdle(target);
        }

        boolean verifies = context.settings().verify();
        boolean exclusive =
                verifies && context.guard().readHistory(target, cancellation).isExclusiveTo(context.copy());
        TableBinding tables = run.tables().withExclusive(exclusive);
        MetadataSync<?> metadata = context.pipeline().metadata();
        RunTotals.Comparison attributes = verifies && metadata != null
                ? new AttributeCheck<>(context, metadata, run.with(tables), task).verify()
                : null;
        if (tables.isCreatedByRun()) {
            TableBinding.Replaced old = tables.findReplaced();
            TableAdmin admin = context.admin();
            TableDescriptor expected = old == null ? admin.deriveTarget() : admin.parseDefinition(old.definition());
            admin.finalizeTarget(expected, target, cancellation);
        }
        recordCompletion(target);
        return new Result(tables, run.window(), verifies ? planVerification() : plan.withoutSplits(), attributes);
    }

    /** Ends a Continuous run at its {@code stopAt}: makes the target the primary, unless the source has a writer. */
    Optional<Duration> cutOver() {
        TableDescriptor target = context.checkTargetUnchanged(run.tables(), task.cancellation());
        if (checkSourceIdle(target)) {
            context.guard().recordCutover(run, target, task.cancellation());
        }
        return task.finish(null);
    }

    /** Throws {@code WriteAfterCutover} if the target lacks a change. Returns false if the run has switched already. */
    private boolean checkSourceIdle(TableDescriptor target) {
        CancellationToken cancellation = task.cancellation();
        if (context.guard().hasCutOver(run, target, cancellation)) {
            return false;
        }
        CopyConfig copy = context.copy();
        SourceTime end = requireNonNull(run.window()).getReachedEnd();
        if (!copy.allows(DataLoss.WRITES_AFTER_STOP)) {
            new ChangeScan<>(context, context.pipeline(), plan, cancellation).scan(end, (keyHash, writeTime) -> {
                if (!writeTime.isBefore(end)) {
                    throw new RunFailure(
                            Reason.WriteAfterCutover,
                            ("%s was written at %s, after stopAt, and %s lacks that change. Stop its writers and set a"
                                            + " later stopAt, or accept the loss with target.allow: [WritesAfterStop].")
                                    .formatted(copy.source(), writeTime, copy.target()));
                }
                return true;
            });
        }
        return true;
    }

    private void recordCompletion(TableDescriptor target) {
        CancellationToken cancellation = task.cancellation();
        StreamWindow window = run.window();
        WatermarkStore watermarks = context.watermarks();
        if (context.copy().mode() != Mode.VERIFY) {
            Instant start = run.times().startedAt().plusMillis(1);
            SourceTime completeThrough = window != null
                    ? window.getReachedEnd()
                    : context.readClocks().toEarliestSourceTime(start);

            SourceTime settledThrough =
                    window == null ? completeThrough : window.keepFrom().max(window.syncedThrough());
            watermarks.recordCompletion(target.identity(), completeThrough, context.getSourceTime(), cancellation);
            context.guard().advanceOffset(run, target, completeThrough, settledThrough, cancellation);
        } else if (run.totals().repair() != null) {
            watermarks.recordCompletion(target.identity(), SourceTime.EPOCH, context.getSourceTime(), cancellation);
        } else {
            context.issues().deleteBefore(run, cancellation);
        }
    }

    private TableDescriptor createTarget() {
        TableAdmin admin = context.admin();
        TableBinding.Replaced old = run.tables().findReplaced();
        TableDescriptor created = old == null
                ? admin.createTarget(admin.deriveTarget(), task.cancellation())
                : new TargetRecreator(context, run.tables(), task).recreate(old);
        // Another client may have created it first, with another schema.
        admin.checkTarget(created);
        return created;
    }

    private TableBinding bindCreatedTarget(TableDescriptor target) {
        Instant now = context.getTargetTime();
        List<String> notes = run.tables().findReplaced() == null
                ? context.admin().listUncopiedFeatures(task.cancellation())
                : List.of();
        return run.tables().withCreatedTarget(target.identity(), now, notes);
    }

    /** The digest from the snapshot saves a scan of the source, unless data that it covers is about to expire. */
    private SplitPlan planVerification() {
        List<String> targetSplits = createSplits(context.pipeline().target());
        Digest digest = plan.sourceDigest();
        long horizonMicros = plan.horizonMicros();
        if (digest != null && horizonMicros >= context.computeHorizonMicros(EXPIRY_MARGIN.dividedBy(2))) {
            return plan.withSplits(plan.sourceSplits(), targetSplits, horizonMicros)
                    .withDigests(digest, null);
        }
        return plan.withSplits(
                createSplits(context.pipeline().source()), targetSplits, context.computeHorizonMicros(EXPIRY_MARGIN));
    }

    private List<String> createSplits(SnapshotSource<?> source) {
        int workerCount = context.settings().workers();
        return source.createSplits(Math.min(MAX_SPLITS, SPLITS_PER_WORKER * workerCount), task.cancellation());
    }
}
