package io.tablestoresync.worker.engine.task;

import static io.tablestoresync.worker.engine.task.TableIdentity.findSame;

import com.google.common.collect.Comparators;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.resolve.RunSettings;
import io.tablestoresync.api.spec.WriteMode;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.EventLog;
import io.tablestoresync.worker.engine.concurrent.JobLimits;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.connector.ChangeLogWriter;
import io.tablestoresync.worker.engine.connector.Connector;
import io.tablestoresync.worker.engine.connector.RetryPolicy;
import io.tablestoresync.worker.engine.connector.RowPipeline;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.connector.TableAdmin;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.connector.TimeToLive;
import io.tablestoresync.worker.engine.history.TargetGuard;
import io.tablestoresync.worker.engine.history.TargetHistory;
import io.tablestoresync.worker.engine.state.Clocks;
import io.tablestoresync.worker.engine.state.JobStateStore;
import io.tablestoresync.worker.engine.state.RowIssueStore;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.TableBinding;
import io.tablestoresync.worker.engine.state.WatermarkStore;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the tasks of one run work with.
 *
 * @param targetCreatedAt of the target that this worker found; the epoch if there was none, or it is unknown
 * @param expectedTarget the target as this worker's writes expect to find it
 * @param changeLog null unless the spec names one
 * @param state retries its calls
 */
public record TaskContext(
        ResolvedJob job,
        Connector connector,
        Instant targetCreatedAt,
        TableAdmin admin,
        RowPipeline<?> pipeline,
        TableDescriptor expectedTarget,
        TargetGuard guard,
        @Nullable ChangeLogWriter changeLog,
        JobLimits limits,
        JobStateStore state,
        RetryPolicy retries,
        TimingConfig timing,
        EventLog log) {
    /** Throws {@code TableChanged} or {@link RetentionChangedException}, or returns the current target. */
    public TableDescriptor checkTablesUnchanged(RunRecord run, CancellationToken cancellation) {
        TableBinding tables = run.tables();
        TableDescriptor source = findSame(connector.source(), tables.kind(), tables.source(), cancellation)
                .orElseThrow(() -> TableIdentity.sourceChanged(copy().source(), run));
        TableDescriptor target = checkTargetUnchanged(tables, cancellation);
        if (!admin.source().hasSameRetention(source)
                || !expectedTarget.getRetention().equals(target.getRetention())) {
            throw new RetentionChangedException();
        }
        return target;
    }

    public CopyConfig copy() {
        return job.copy();
    }

    RunSettings settings() {
        return job.settings();
    }

    public Clocks readClocks() {
        return new Clocks(getStateTime(), getSourceTime());
    }

    TableDescriptor checkTargetUnchanged(TableBinding tables, CancellationToken cancellation) {
        return findSame(connector.target(), tables.kind(), tables.target(), cancellation)
                .orElseThrow(() -> TableIdentity.targetChanged(copy().target()));
    }

    /** The state store is polled, so its clock is the most recent estimate. */
    boolean mayHaveLateWrites(@Nullable Instant deadline) {
        return deadline != null && getStateTime().isBefore(deadline);
    }

    void waitForLateWrites(Instant deadline, CancellationToken cancellation) {
        while (mayHaveLateWrites(deadline)) {
            cancellation.sleep(timing.checkpointInterval());
        }
    }

    /** Until when a request to the target that times out now may still be committed. */
    Instant computeLateWriteDeadline() {
        return getTargetTime().plus(timing.stream().lateWriteWindow());
    }

    TargetHistory readHistory(CancellationToken cancellation) {
        return guard.readHistory(expectedTarget, cancellation);
    }

    RowIssueStore issues() {
        return new RowIssueStore(state);
    }

    WatermarkStore watermarks() {
        return new WatermarkStore(state, copy());
    }

    SourceTime getSourceTime() {
        return SourceTime.from(connector.source().now());
    }

    Instant getTargetTime() {
        return connector.target().now();
    }

    /** Call for each unit: another worker may have created the target long after this one started. */
    void startGracePeriod(TableBinding tables) {
        Instant now = getTargetTime();
        TableBinding.Creation creation = tables.creation();
        Instant createdAt = creation == null ? targetCreatedAt : creation.time();
        Duration age = creation != null && tables.target() == null ? Duration.ZERO : Duration.between(createdAt, now);
        boolean preexisting =
                creation == null && !copy().sink().shared() && copy().sink().mode() != WriteMode.REPLACE;
        connector.target().startGracePeriod(timing.creationGracePeriod().minus(age), preexisting);
    }

    /** The time of the oldest point or cell that both tables still retain after {@code margin}. */
    long computeHorizonMicros(Duration margin) {
        Instant now = Comparators.max(connector.source().now(), getTargetTime());
        TimeToLive shorter = admin.source().timeToLive().min(expectedTarget.timeToLive());
        return shorter.computeHorizonMicros(now.plus(margin).toEpochMilli());
    }

    private Instant getStateTime() {
        return state.store().getTime().now();
    }
}
