package io.tablestoresync.worker.engine.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.resolve.Resolver;
import io.tablestoresync.api.resolve.TransformConfig;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.Deadline;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.run.FailurePolicy;
import io.tablestoresync.worker.engine.run.JobRunner;
import io.tablestoresync.worker.engine.run.TableExecutor;
import io.tablestoresync.worker.engine.run.TableRequest;
import io.tablestoresync.worker.engine.run.WorkerContext;
import io.tablestoresync.worker.engine.state.JobRecord;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.Stage;
import io.tablestoresync.worker.engine.state.TableSet;
import io.tablestoresync.worker.engine.transform.FieldNames;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One worker's loop for a job run: it starts the tables, monitors the job as a whole, and stores its result. */
final class JobCoordinator {
    /** How soon a queued table starts after another has freed its slot without ending. */
    private static final Duration QUEUE_POLL_INTERVAL = Duration.ofMillis(50);

    private final Semaphore signals = new Semaphore(0);
    private final RunRequest request;

    private final JobRecordManager records;
    private final WorkerContext context;
    private final ResolvedJob job;
    private final boolean continuous;
    private final JobHeartbeat heartbeat;
    private final TableScheduler scheduler;
    private volatile JobRecord record;
    private volatile List<TableRunHandle> tables;
    private volatile @Nullable RunFailure discoveryFailure;
    private Deadline nextDiscovery = Deadline.now();

    JobCoordinator(RunRequest request, JobRecordManager records, JobRecord record, WorkerContext context) {
        this.request = request;
        this.records = records;
        this.record = record;
        this.context = context;
        job = Resolver.resolve(request, record.times().scheduledAt());
        continuous = job.copy().mode() == Mode.CONTINUOUS;
        heartbeat = new JobHeartbeat(record, context);
        scheduler = new TableScheduler(continuous, job.settings().workers(), this::wasReplicating);
        tables = record.tableSet().tables().stream().map(TableRunHandle::new).toList();
    }

    /** {@code justDiscovered} tells whether the tables have only just been listed. */
    Report run(boolean justDiscovered, CancellationToken cancellation) {
        context.log()
                .atInfo("job-start")
                .addKeyValue("tables", tables.size())
                .addKeyValue("mode", job.copy().mode())
                .log("Starting the job's tables.");
        nextDiscovery = justDiscovered ? Deadline.after(context.timing().tableCheckInterval()) : Deadline.now();
        Optional<RunFailure> failure;
        try {
            failure = cancellation.runAbortable(signals::release, () -> runTables(cancellation));
        } finally {
            tables.forEach(TableRunHandle::stop);
            tables.forEach(TableRunHandle::awaitEnd);
            heartbeat.release();
        }

        Instant now = context.now();
        JobRecord.JobResult result = failure.isPresent()
                ? new JobRecord.JobResult(createReportBuilder().buildFailed(failure.get(), now), false)
                : createReportBuilder()
                        .buildResult(checkAnyFieldKept(), continuous ? records.countSnapshotWrites(record) : null, now);
        // Another worker may reach what this one cannot.
        return result.report().reason() == Reason.Unreachable ? result.report() : saveResult(result);
    }

    Report getProgress() {
        Report running = createReportBuilder().buildRunning();
        RunFailure failure = discoveryFailure;
        return failure == null || !continuous
                ? running
                : running.withState(
                        Phase.RUNNING, Reason.TableFailed, "Cannot discover new tables. " + failure.getMessage());
    }

    /** Empty if each table has run to its own end. */
    private Optional<RunFailure> runTables(CancellationToken cancellation) {
        while (true) {
            cancellation.throwIfCancelled();
            heartbeat.renewIfDue();
            collectResults();
            if (continuous && nextDiscovery.hasPassed()) {
                discoverTables();
            }
            scheduler.chooseNext(tables, records.resolveMembers(record)).forEach(this::startTable);
            if (isIdle() && isFinished()) {
                return Optional.empty();
            }
            Optional<RunFailure> failure = findFailure();
            if (failure.isPresent()) {
                return failure;
            }

            Duration delay = tables.stream().anyMatch(TableRunHandle::isQueued)
                    ? QUEUE_POLL_INTERVAL
                    : context.timing().checkpointInterval();
            if (Uninterruptibles.tryAcquireUninterruptibly(signals, delay)) {
                signals.drainPermits();
            }
        }
    }

    private boolean wasReplicating(String table) {
        return records.readRun(record, table).map(RunRecord::stage).orElse(null) == Stage.REPLICATE;
    }

    private void startTable(TableRunHandle table) {
        TableSet.Entry entry = table.getEntry();
        if (records.resolveMembers(record).mayReplaceSharedTarget(entry)) {
            // Another worker may have recreated the target.
            record = records.update(record, UnaryOperator.identity());
        }
        TimingConfig timing = continuous
                ? context.timing().scaleForTables(tables.size(), job.settings().workers())
                : context.timing();
        TableRequest tableRequest = records.resolveMembers(record).createRequest(entry);
        table.start(new TableExecutor(tableRequest, context.forMember(entry.table(), timing)), signals::release);
    }

    private void collectResults() {
        Map<TableRunHandle, Report> results = new LinkedHashMap<>();
        tables.forEach(table -> table.pollResult().ifPresent(result -> results.put(table, result)));
        if (results.values().stream().anyMatch(result -> result.reason() == Reason.Superseded)) {
            throw FailurePolicy.superseded();
        }
        boolean hasNewFailure = results.entrySet().stream()
                .anyMatch(result -> result.getValue().phase() == Phase.FAILED
                        && !result.getKey().isRetry());
        if (hasNewFailure && TableRequest.isRecurring(request)) {
            // A table that was dropped does not fail the job.
            updateTables(() -> records.markDroppedTables(record));
        }
        results.forEach((table, result) -> {
            TableSet.Entry entry = table.getEntry();
            if (records.resolveMembers(record).mayReplaceSharedTarget(entry)) {
                handOverSharedTarget(entry, result);
            }
            table.end(result);
            scheduler.recordEnd(table, result);
            JobRunner.logReport(context.log().withField("table", entry.table()), "table-result", result);
        });
    }

    /** Replace is left to the next table only if this one has certainly written nothing that it would erase. */
    private void handOverSharedTarget(TableSet.Entry entry, Report result) {
        boolean failed = result.phase() == Phase.FAILED;
        boolean replaced = (failed || (result.rows() != null && result.rows().written() > 0))
                && records.readRun(record, entry.table())
                        .filter(run -> run.owner().hasSameInvocation(record.owner())
                                && run.tables().isCreatedByRun()
                                && !run.stage().isSetup())
                        .isPresent();
        if (replaced) {
            record = records.update(record, stored -> stored.withReplacedTarget(entry.target()));
        } else if (failed) {
            String message = "%s failed before it had emptied %s, which this table shares. Fix that first."
                    .formatted(entry.table(), entry.target());
            Report blocked = Report.create(Phase.FAILED, Reason.TargetNotReplaced, message);
            tables.stream()
                    .filter(table ->
                            table.isQueued() && table.getEntry().target().equals(entry.target()))
                    .forEach(table -> table.end(blocked));
        }
    }

    private void discoverTables() {
        updateTables(() -> records.refreshTables(record));
        tables.forEach(TableRunHandle::requeueIfNeverStarted);
        nextDiscovery = Deadline.after(context.timing().tableCheckInterval());
    }

    /** A failed listing does not affect the tables that are running. */
    private void updateTables(Supplier<JobRecord> discovery) {
        try {
            record = discovery.get();
        } catch (ServiceException e) {
            context.log().atWarn("discovery").log("Cannot list the source's tables. {}", e.getMessage());
            discoveryFailure = e.toFailure();
            return;
        }
        discoveryFailure = null;

        Map<String, TableRunHandle> known = new LinkedHashMap<>();
        tables.forEach(table -> known.put(table.getEntry().table(), table));
        List<TableRunHandle> next = new ArrayList<>();
        for (TableSet.Entry entry : record.tableSet().tables()) {
            TableRunHandle table =
                    Objects.requireNonNullElseGet(known.remove(entry.table()), () -> new TableRunHandle(entry));
            table.update(entry);
            next.add(table);
        }
        known.values().stream().filter(TableRunHandle::isActive).forEach(next::add);
        tables = next;
    }

    private boolean isIdle() {
        return tables.stream().noneMatch(table -> table.isActive() || table.isQueued());
    }

    /** A Continuous job whose tables were all dropped waits for new ones. One that ends lists the tables once more. */
    private boolean isFinished() {
        if (!continuous || createReportBuilder().findTableFailure().isPresent()) {
            return true;
        }
        SourceTime stopAt = SourceTime.ofNullable(job.settings().stopAtMicros());
        if (stopAt == null
                || (stopAt.toInstant().isAfter(context.now())
                        && tables.stream().allMatch(table -> table.getReport().isDropped()))) {
            return false;
        }
        discoverTables();
        if (discoveryFailure != null) {
            throw discoveryFailure;
        }
        return isIdle();
    }

    private Optional<RunFailure> findFailure() {
        // A bounded job lets its other tables finish before it checks the total.
        boolean checksErrorLimit =
                continuous && requireNonNullElse(job.settings().errorLimit().rows(), 0L) > 0;
        return FailurePolicy.checkTimeout(job.settings(), heartbeat.getElapsed())
                .or(() -> checksErrorLimit ? createReportBuilder().checkErrorLimit() : Optional.empty());
    }

    private Optional<RunFailure> checkAnyFieldKept() {
        TransformConfig transform = job.copy().transform();
        return !transform.dropUnlisted() || job.copy().mode() == Mode.VERIFY
                ? Optional.empty()
                : records.sumSnapshotRows(record).flatMap(rows -> FieldNames.checkAnyFieldKept(transform, rows));
    }

    /** The first worker to finish stores the result for all. */
    private Report saveResult(JobRecord.JobResult result) {
        try {
            JobRecord saved =
                    records.update(record, stored -> stored.result() == null ? stored.withResult(result) : stored);
            return requireNonNull(saved.result()).report();
        } catch (ServiceException e) {
            context.log()
                    .atWarn("state")
                    .log("Cannot store the job's result; each table has its own. {}", e.getMessage());
            return result.report();
        }
    }

    private JobReportBuilder createReportBuilder() {
        List<TableReport> reports =
                tables.stream().map(TableRunHandle::getReport).toList();
        return new JobReportBuilder(job, record, new ReportAggregator(reports));
    }
}
