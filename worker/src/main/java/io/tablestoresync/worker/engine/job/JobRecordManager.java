package io.tablestoresync.worker.engine.job;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.resolve.Resolver;
import io.tablestoresync.api.resolve.SelectedTable;
import io.tablestoresync.api.resolve.TableNames;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.TableCatalog;
import io.tablestoresync.worker.engine.run.FailurePolicy;
import io.tablestoresync.worker.engine.run.SourceCheck;
import io.tablestoresync.worker.engine.run.WorkerContext;
import io.tablestoresync.worker.engine.state.JobRecord;
import io.tablestoresync.worker.engine.state.JobStateStore;
import io.tablestoresync.worker.engine.state.Owner;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.Stage;
import io.tablestoresync.worker.engine.state.StateRow;
import io.tablestoresync.worker.engine.state.TableSet;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads and stores the job record of a name, as {@link JobResumer} decides and {@link TableDiscovery} finds. */
public final class JobRecordManager {
    private final RunRequest request;
    private final String invocationId;
    private final WorkerContext context;
    private final CancellationToken cancellation;
    private final ResolvedJob job;
    private final Owner requester;
    private final JobStateStore state;

    public JobRecordManager(
            RunRequest request, String invocationId, WorkerContext context, CancellationToken cancellation) {
        this.request = request;
        this.invocationId = invocationId;
        this.context = context;
        this.cancellation = cancellation;
        job = Resolver.resolve(request);
        requester = new Owner(request.uid(), request.generation(), job.rerun(), null, null);
        state = context.state();
    }

    /** For a dry run: the record that the CLI would work from, after the same checks. It writes nothing. */
    public JobRecord predict() {
        JobRecord stored = state.readJob(cancellation)
                .filter(row -> readSingleTableRun().isEmpty())
                .map(StateRow::value)
                .orElse(null);
        JobResumer.Decision decision = createResumer().decide(stored, false);
        if (decision instanceof JobResumer.Done failed) {
            throw new RunFailure(failed.report().reason(), failed.report().message());
        }
        JobRecord record = addTables((JobResumer.Run) decision, stored);
        checkSourceNames(record);
        return record;
    }

    /** The record of a {@link JobResumer.Run} has been stored. */
    JobResumer.Decision initialize() {
        while (true) {
            // The job record is read first, so that a single-table run that is not retired is newer than it.
            StateRow<JobRecord> row = state.readJob(cancellation).orElse(null);
            RunView single = readSingleTableRun().orElse(null);
            if (single != null) {
                if (single.run().owner().supersedes(requester)) {
                    throw FailurePolicy.superseded();
                }
                if (!single.findLeaseHolders(context.now()).isEmpty()) {
                    return new JobResumer.Wait();
                }
                // Only the latest run of a name counts, so neither result may be reported once the other has run.
                if (row == null || state.saveJob(row, row.value().retire(), cancellation)) {
                    state.saveRun(single, single.run().retire(requester), null, cancellation);
                }
                continue;
            }

            JobRecord stored = row == null ? null : row.value();
            boolean active = stored != null && stored.result() == null && hasActiveLease();
            JobResumer.Decision decision = createResumer().decide(stored, active);
            if (!(decision instanceof JobResumer.Run run)) {
                return decision;
            }
            JobRecord next = addTables(run, stored);
            if (isNewJobRun(stored, next) || requireNonNull(stored).hasFailedWith(Reason.UnknownField)) {
                checkSourceNames(next);
            }
            if (next.equals(stored)
                    || context.writeOrCreateStore(store -> store.saveJob(row, next, cancellation), cancellation)) {
                return new JobResumer.Run(next, run.discoversTables());
            }
        }
    }

    JobRecord markDroppedTables(JobRecord joined) {
        return update(
                joined,
                record -> record.withTableSet(createDiscovery(record).markDropped(record.tableSet(), context.now())));
    }

    /** Stores which tables have been created and dropped, unless the table set is fixed. */
    JobRecord refreshTables(JobRecord joined) {
        return update(joined, record -> {
            Instant now = context.now();
            return record.closed() || record.result() != null
                    ? record
                    : record.withTableSet(createDiscovery(record)
                            .refresh(record.tableSet(), record.times().startedAt(), now));
        });
    }

    /** Returns the record as it is stored afterwards. Throws {@code Superseded} if that belongs to another attempt. */
    JobRecord update(JobRecord joined, UnaryOperator<JobRecord> change) {
        while (true) {
            StateRow<JobRecord> row = state.readJob(cancellation)
                    .filter(read ->
                            read.value().times().attempt() == joined.times().attempt()
                                    && !read.value().owner().supersedes(requester))
                    .orElseThrow(FailurePolicy::superseded);
            JobRecord next = change.apply(row.value());
            if (next.equals(row.value()) || state.saveJob(row, next, cancellation)) {
                return next;
            }
        }
    }

    MembershipResolver resolveMembers(JobRecord record) {
        return new MembershipResolver(request, invocationId, record);
    }

    /** The run of {@code table} in the job run of {@code record}. */
    Optional<RunRecord> readRun(JobRecord record, String table) {
        return state.forMember(table)
                .readRun(cancellation)
                .filter(run -> run.belongsTo(record.hash(), record.getJobRunId()));
    }

    /** The total of all tables, or empty unless the latest run of each has completed a snapshot. */
    Optional<RowCounts> sumSnapshotRows(JobRecord record) {
        RowCounts total = RowCounts.NONE;
        for (TableSet.Entry entry : record.tableSet().listRunnable()) {
            RunRecord run = readRun(record, entry.table()).orElse(null);
            if (run == null
                    || run.stage().isSetup()
                    || run.stage() == Stage.SNAPSHOT
                    || (run.window() != null && !run.window().hasSnapshot())) {
                return Optional.empty();
            }
            total = total.plus(run.totals().copy().rows());
        }
        return Optional.of(total);
    }

    /** How many of the written rows of all tables came from a snapshot. Null if that is unknown for one. */
    @Nullable
    Long countSnapshotWrites(JobRecord record) {
        long total = 0;
        for (TableSet.Entry entry : record.tableSet().tables()) {
            RunRecord run = readRun(record, entry.table()).orElse(null);
            Long count = run == null ? null : run.totals().snapshotRowCount();
            if (count != null) {
                total += count;
            } else if (run != null && run.window() != null && run.window().hasSnapshot()) {
                return null;
            }
        }
        return total;
    }

    private JobRecord addTables(JobResumer.Run run, @Nullable JobRecord stored) {
        ReplaceOrder order = new ReplaceOrder(request, invocationId, context, cancellation);
        JobRecord record = run.record();
        JobRecord continued = isNewJobRun(stored, record) ? null : stored;
        if (run.discoversTables()) {
            TableDiscovery discovery = createDiscovery(record);
            TableSet tables = continued == null
                    ? discovery.discover()
                    : discovery.refresh(record.tableSet(), continued.times().scheduledAt(), context.now());
            record = order.moveNonEmptyFirst(record.withTableSet(tables));
        }
        return continued == null || continued.hasSucceeded()
                ? record
                : order.moveInterruptedFirst(record, table -> readRun(continued, table));
    }

    private void checkSourceNames(JobRecord record) {
        Instant scheduledAt = record.times().scheduledAt();
        List<CopyConfig> copies = record.tableSet().listRunnable().stream()
                .map(entry -> new SelectedTable(entry.table(), entry.shared(), true, false))
                .map(table -> Resolver.resolve(request, table, scheduledAt).copy())
                .toList();
        new SourceCheck(request.spec(), context.connector(), cancellation).checkNames(copies);
    }

    private JobResumer createResumer() {
        return new JobResumer(job, requester, request.schedule() == null ? null : invocationId, context.now());
    }

    private TableDiscovery createDiscovery(JobRecord record) {
        Instant scheduledAt = record.times().scheduledAt();
        TableNames names = Resolver.resolveTableNames(request, scheduledAt);
        TableCatalog catalog = context.connector().openCatalog(names.hasWildcards(), cancellation);
        return new TableDiscovery(request, job, scheduledAt, names, catalog, context.connector(), cancellation);
    }

    private Optional<RunView> readSingleTableRun() {
        return state.readView(false, cancellation).filter(view -> !view.run().isRetired());
    }

    private boolean hasActiveLease() {
        return state.readJobLease(cancellation)
                .filter(row -> row.value().heldUntil().isAfter(context.now()))
                .isPresent();
    }

    private static boolean isNewJobRun(@Nullable JobRecord stored, JobRecord next) {
        return stored == null || stored.getJobRunId() != next.getJobRunId();
    }
}
