package io.tablestoresync.worker.engine.state;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.state.StateMutation.Precondition;
import io.tablestoresync.worker.engine.state.StateStore.Range;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of one job name, or of one of its tables. docs/reference/state-table.md describes them. */
public final class JobStateStore {
    private static final String RUN = "run";
    private static final String JOB = "tables";
    private static final String JOB_LEASE = "tables/clock";
    private static final String ARCHIVE_PREFIX = "archive/";

    private final StateStore store;
    private final String scope;

    /** From the previous read. Few units change between reads, and the others need not be parsed again. */
    private volatile Map<String, StateRow<UnitRecord>> cachedUnits = Map.of();

    public JobStateStore(StateStore store, String scope) {
        this.store = store;
        this.scope = scope;
    }

    public static String formatScope(RunRequest request) {
        return (request.schedule() == null ? "SyncJob/" : "SyncSchedule/") + request.namespace() + "/" + request.name();
    }

    /** The rows of one table of {@code source.tables}. */
    public JobStateStore forMember(String sourceTable) {
        return new JobStateStore(store, scope + "/" + sourceTable);
    }

    public StateStore store() {
        return store;
    }

    public String scope() {
        return scope;
    }

    /** The scope without the table of a job with {@code source.tables}. */
    public String getJobScope() {
        return String.join("/", Iterables.limit(Splitter.on('/').split(scope), 3));
    }

    /** Empty if the name has never run. The detail of the run is its plan, and that of a unit its result. */
    public Optional<RunView> readView(boolean withDetail, CancellationToken cancellation) {
        StateStore.Listing listing = store.list(Range.ofPrefix(scope, RUN), withDetail, cancellation);
        if (listing.rows().isEmpty() || !listing.rows().get(0).entry().equals(RUN)) {
            return Optional.empty();
        }

        StateRow<RunRecord> run = listing.rows().get(0).parse(RunRecord.class);
        String prefix = formatUnitPrefix(run.value().step().number());
        Map<String, StateRow<UnitRecord>> units = new HashMap<>();
        List<String> obsoleteEntries = new ArrayList<>();
        for (StateRow<String> row : Iterables.skip(listing.rows(), 1)) {
            if (row.entry().startsWith(prefix)) {
                String id = row.entry().substring(prefix.length());
                StateRow<UnitRecord> cached = cachedUnits.get(id);
                boolean unchanged = cached != null && cached.revision().equals(row.revision());
                units.put(id, unchanged ? row.withValue(requireNonNull(cached).value()) : row.parse(UnitRecord.class));
            } else if (row.entry().compareTo(prefix) < 0) {
                // A row of a later step is not obsolete: the run advanced during the read.
                obsoleteEntries.add(row.entry());
            }
        }
        cachedUnits = units;
        return Optional.of(new RunView(run, units, obsoleteEntries, listing.time()));
    }

    public Optional<RunRecord> readRun(CancellationToken cancellation) {
        return store.read(scope, RUN, RunRecord.class, cancellation).map(StateRow::value);
    }

    /** Empty if the run has left {@code step}. */
    public Optional<SplitPlan> readPlan(long step, CancellationToken cancellation) {
        return readWithDetail(RUN, cancellation)
                .filter(row -> row.parse(RunRecord.class).value().step().number() == step)
                .map(row -> row.parseDetail(SplitPlan.class));
    }

    public Optional<String> readUnitDetail(long step, WorkUnit unit, CancellationToken cancellation) {
        return readWithDetail(formatUnitPrefix(step) + unit.id(), cancellation).map(StateRow::detail);
    }

    /** Returns false if the run has changed since {@code expected}. A null {@code plan} keeps the stored one. */
    public boolean saveRun(
            @Nullable RunView expected, RunRecord run, @Nullable SplitPlan plan, CancellationToken cancellation) {
        var precondition = Precondition.unchanged(expected == null ? null : expected.runRow());
        String detail = plan == null ? null : Json.write(plan);
        return store.write(List.of(StateMutation.put(scope, RUN, precondition, run, detail)), cancellation);
    }

    public StateMutation createUnitUpdate(RunView expected, WorkUnit unit, UnitRecord record, @Nullable String detail) {
        String entry = formatUnitPrefix(expected.run().step().number()) + unit.id();
        return StateMutation.put(scope, entry, Precondition.unchanged(expected.findRow(unit)), record, detail);
    }

    public List<StateMutation> createCleanup(RunView view) {
        return view.listObsoleteEntries()
                .map(entry -> StateMutation.delete(scope, entry))
                .toList();
    }

    public Optional<RunRecord> readArchivedRun(String targetIdentity, CancellationToken cancellation) {
        return store.read(scope, ARCHIVE_PREFIX + targetIdentity, RunRecord.class, cancellation)
                .map(StateRow::value);
    }

    /** An unfinished {@code run} does not replace an archived one, which may be later. */
    public void archiveRun(RunRecord run, CancellationToken cancellation) {
        var precondition = run.result() == null ? Precondition.unchanged(null) : Precondition.NONE;
        String entry = ARCHIVE_PREFIX + run.tables().target();
        store.write(List.of(StateMutation.put(scope, entry, precondition, run, null)), cancellation);
    }

    public Optional<StateRow<JobRecord>> readJob(CancellationToken cancellation) {
        return store.read(scope, JOB, JobRecord.class, cancellation);
    }

    public boolean saveJob(@Nullable StateRow<JobRecord> expected, JobRecord job, CancellationToken cancellation) {
        return store.replace(scope, JOB, expected, job, cancellation);
    }

    public Optional<StateRow<JobLease>> readJobLease(CancellationToken cancellation) {
        return store.read(scope, JOB_LEASE, JobLease.class, cancellation);
    }

    public void saveJobLease(@Nullable StateRow<JobLease> expected, JobLease lease, CancellationToken cancellation) {
        store.replace(scope, JOB_LEASE, expected, lease, cancellation);
    }

    static String padNumber(long number) {
        return Strings.padStart(Long.toString(number), 12, '0');
    }

    private Optional<StateRow<String>> readWithDetail(String entry, CancellationToken cancellation) {
        return store.list(Range.ofEntry(scope, entry), true, cancellation).rows().stream()
                .findAny();
    }

    private static String formatUnitPrefix(long step) {
        return RUN + "/" + padNumber(step) + "/";
    }
}
