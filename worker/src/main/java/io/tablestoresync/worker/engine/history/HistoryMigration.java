package io.tablestoresync.worker.engine.history;

import static io.tablestoresync.worker.engine.history.Requester.getAttempt;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.Selection;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.api.resolve.TransformConfig;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.state.Cutover;
import io.tablestoresync.worker.engine.state.JobStateStore;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.SourceLink;
import io.tablestoresync.worker.engine.state.StateStore;
import io.tablestoresync.worker.engine.state.StreamWindow;
import io.tablestoresync.worker.engine.state.TableBinding;
import io.tablestoresync.worker.engine.state.TargetRecord;
import io.tablestoresync.worker.engine.state.TargetRecord.Creation;
import io.tablestoresync.worker.engine.state.WatermarkStore;
import io.tablestoresync.worker.engine.state.WatermarkStore.Watermark;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives a target's history from the watermarks and run rows of release 0.1.0, which has no {@link TargetRecord}. */
public final class HistoryMigration {
    /** The latest run of a job name that wrote the target. */
    record LegacyRun(String source, JobStateStore state, Watermark watermark, RunRecord run) {
        /** The mode was not stored. Only a Continuous run has both an end and a snapshot or an open watermark. */
        Optional<Cutover> toCutover() {
            StreamWindow window = run.window();
            boolean cutover = window != null
                    && window.requestedEnd() != null
                    && run.hasSucceeded()
                    && !isSchedule()
                    && (window.keepFrom().isBefore(window.from())
                            || watermark.through().isAfter(watermark.completeThrough()));
            Instant time = run.times().updatedAt();
            return cutover
                    ? Optional.of(new Cutover(source, Selection.ALL, state.getJobScope(), getAttempt(run), time))
                    : Optional.empty();
        }

        /** A job that has replicated since a cutover has made the target a replica again. */
        long computeEpoch() {
            boolean replicates = run.window() != null && (isSchedule() || !run.hasSucceeded());
            return replicates ? run.times().startedAt().toEpochMilli() : 0;
        }

        private boolean isSchedule() {
            return state.scope().startsWith("SyncSchedule/");
        }
    }

    /** The link from one source, and the runs that it was derived from. */
    record MigratedLink(@Nullable SourceLink link, List<LegacyRun> runs) {
        @Nullable
        Cutover findLatestCutover() {
            return link == null ? null : Iterables.getLast(link.cutovers(), null);
        }
    }

    private final StateStore store;

    /** Listed once, because each table of a job would otherwise scan the watermarks of all the others. */
    private volatile @Nullable Set<String> pairScopes;

    HistoryMigration(StateStore store) {
        this.store = store;
    }

    /** Call before a run row is overwritten: a row of release 0.1.0 may be the only record of the history. */
    public static void archiveIfLegacy(JobStateStore state, RunRecord run, CancellationToken cancellation) {
        if (run.tables().retention() == null && run.tables().target() != null) {
            state.archiveRun(run, cancellation);
        }
    }

    TargetHistory migrateHistory(
            TargetHistory stored, CopyConfig copy, TableDescriptor descriptor, CancellationToken cancellation) {
        String source = copy.source().toId();
        MigratedLink own = migrateLink(stored.link(), source, copy.target(), descriptor, cancellation);
        TargetRecord record = stored.record();
        if (record != null) {
            return new TargetHistory(
                    record.cutover() == null ? record.withCutover(own.findLatestCutover()) : record, own.link());
        }
        Stream<MigratedLink> others = listSources(copy.target(), cancellation)
                .filter(other -> !other.equals(source))
                .map(other -> migrateLink(null, other, copy.target(), descriptor, cancellation));
        List<MigratedLink> sources = Stream.concat(Stream.of(own), others)
                .filter(migrated -> !migrated.runs().isEmpty())
                .toList();
        if (sources.isEmpty()) {
            return new TargetHistory(null, own.link());
        }
        Creation creation = sources.size() == 1 ? findCreation(sources.get(0).runs(), descriptor) : null;
        Cutover cutover = sources.stream()
                .flatMap(migrated -> Stream.ofNullable(migrated.findLatestCutover()))
                .findFirst()
                .orElse(null);
        return new TargetHistory(new TargetRecord(descriptor.identity(), creation, cutover), own.link());
    }

    /** A worker of release 0.1.0 may still be running, so its rows are read even if there is a {@code stored} link. */
    MigratedLink migrateLink(
            @Nullable SourceLink stored,
            String source,
            TableRef target,
            TableDescriptor descriptor,
            CancellationToken cancellation) {
        String identity = descriptor.identity();
        Map<String, Watermark> watermarks = Maps.filterValues(
                WatermarkStore.list(store, source, target.toId(), identity, cancellation),
                watermark -> watermark.linked() == null);
        if (watermarks.isEmpty()) {
            return new MigratedLink(stored, List.of());
        }
        List<LegacyRun> runs = watermarks.entrySet().stream()
                .flatMap(entry -> readRun(source, entry.getKey(), entry.getValue(), cancellation).stream())
                .toList();
        SourceLink link = requireNonNullElse(
                stored, SourceLink.create(source, "", identity).withCutovers(List.of(), 0));
        long epoch = runs.stream()
                .mapToLong(LegacyRun::computeEpoch)
                .filter(time -> time > 0)
                .reduce(link.epoch(), Math::max);
        SourceLink migrated = runs.stream()
                .flatMap(run -> run.toCutover().stream())
                .filter(cutover -> cutover.time().toEpochMilli() > epoch)
                .max(Comparator.comparing(Cutover::time))
                .map(last -> link.withCutovers(List.of(last), last.time().toEpochMilli()))
                .orElseGet(() -> link.withCutovers(link.cutovers(), epoch));
        return new MigratedLink(migrated, runs);
    }

    private Optional<LegacyRun> readRun(
            String source, String scope, Watermark watermark, CancellationToken cancellation) {
        JobStateStore state = new JobStateStore(store, scope);
        return state.readRun(cancellation)
                .filter(run -> run.tables().retention() == null
                        && watermark.target().equals(run.tables().target()))
                .or(() -> state.readArchivedRun(watermark.target(), cancellation))
                .map(run -> new LegacyRun(source, state, watermark, run));
    }

    private Stream<String> listSources(TableRef target, CancellationToken cancellation) {
        Set<String> scopes = pairScopes;
        if (scopes == null) {
            scopes = store.listScopes(WatermarkStore.SCOPE_PREFIX, cancellation);
            pairScopes = scopes;
        }
        String suffix = "/" + target.toId();
        return scopes.stream()
                .filter(scope -> scope.endsWith(suffix))
                .map(scope -> scope.substring(WatermarkStore.SCOPE_PREFIX.length(), scope.length() - suffix.length()));
    }

    /** The filter was not stored, but a run that filtered no row has written the same rows as one without a filter. */
    private static @Nullable Creation findCreation(List<LegacyRun> runs, TableDescriptor descriptor) {
        for (LegacyRun legacy : runs) {
            TableBinding tables = legacy.run().tables();
            if (tables.isCreatedByRun() && tables.findReplaced() == null) {
                boolean unfiltered = legacy.run().totals().copy().rows().filtered() == 0;
                String rowSet = unfiltered ? Fingerprints.hashRowSet(TransformConfig.NONE) : null;
                return new Creation(legacy.source(), rowSet, descriptor.getRetention());
            }
        }
        return null;
    }
}
