package io.tablestoresync.worker.engine.job;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.resolve.Resolver;
import io.tablestoresync.api.resolve.TableNames;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.api.spec.StateLocation;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.Connector;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.connector.TableCatalog;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.connector.TableHandle;
import io.tablestoresync.worker.engine.run.TableRequest;
import io.tablestoresync.worker.engine.state.TableSet;
import io.tablestoresync.worker.engine.state.TableSet.Entry;
import io.tablestoresync.worker.engine.task.TableIdentity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the tables that a job selects. It writes nothing. */
record TableDiscovery(
        RunRequest request,
        ResolvedJob job,
        Instant scheduledAt,
        TableNames names,
        TableCatalog catalog,
        Connector connector,
        CancellationToken cancellation) {
    private static final Duration DROPPED_ENTRY_RETENTION = Duration.ofDays(7);

    /** Every field of a date differs after this time. */
    private static final Duration OTHER_TIME_OFFSET = Duration.ofDays(400).plusSeconds(3661);

    /** For a new job run. Throws if the selection as a whole is invalid. */
    TableSet discover() {
        for (String name : names.getLiteralNames()) {
            if (!catalog.contains(name)) {
                throw createFailure(
                        Reason.TableNotFound,
                        "has no table %s. Check source.tables.include; letter case matters.".formatted(name));
            }
        }
        TableSet empty = new TableSet(SourceTime.from(connector.source().now()), List.of(), Set.of(), Set.of(), null);
        TableSet tableSet = addNewTables(empty, null);
        if (tableSet.tables().isEmpty()) {
            String note = catalog.getNote() == null ? "" : " " + catalog.getNote();
            throw createFailure(
                    Reason.NoTablesMatch,
                    ("has no table that source.tables selects, among %d. Letter case matters, and indexes, the"
                                    + " state table and the job's own targets are excluded.%s")
                            .formatted(catalog.getListedNames().size(), note));
        }
        List<TableSet.Rejection> rejections = tableSet.tables().stream()
                .flatMap(entry -> Stream.ofNullable(entry.rejection()))
                .toList();
        if (!rejections.isEmpty()) {
            TableSet.Rejection first = rejections.get(0);
            String total = rejections.size() == 1 ? "" : " %d tables are rejected in all.".formatted(rejections.size());
            throw new RunFailure(first.reason(), first.message() + total);
        }
        return tableSet;
    }

    /** Marks dropped tables and, if the job adds tables, adds those that were created since {@code absentAt}. */
    TableSet refresh(TableSet previous, Instant absentAt, Instant now) {
        TableSet marked = markDropped(previous, now);
        return TableRequest.isRecurring(request) ? addNewTables(marked, absentAt) : marked;
    }

    /** A dropped table stays in the set for some days, so that the status shows it. */
    TableSet markDropped(TableSet previous, Instant now) {
        return previous.withTables(previous.tables().stream()
                .map(entry -> entry.withDroppedAt(
                        catalog.contains(entry.table()) ? null : requireNonNullElse(entry.droppedAt(), now)))
                .filter(entry -> entry.droppedAt() == null
                        || now.isBefore(entry.droppedAt().plus(DROPPED_ENTRY_RETENTION)))
                .toList());
    }

    private TableSet addNewTables(TableSet previous, @Nullable Instant absentAt) {
        List<Entry> known = previous.tables().stream()
                .filter(entry -> entry.rejection() == null)
                .toList();
        Set<String> knownNames = known.stream().map(Entry::table).collect(Collectors.toSet());
        SortedSet<String> candidates = new TreeSet<>(catalog.getListedNames());
        candidates.addAll(names.getLiteralNames());
        candidates.removeIf(name ->
                knownNames.contains(name) || !names.isSelected(name) || isStateTable(name) || !catalog.contains(name));
        Set<String> indexes = new TreeSet<>(Sets.intersection(previous.indexes(), candidates));
        candidates.removeAll(indexes);
        Set<String> outputs = listOutputs(previous, Sets.union(knownNames, candidates));
        candidates.removeIf(name -> OutputTableFilter.matches(outputs, name));

        long capacity =
                TableNames.MAX_TABLES - known.stream().filter(Entry::isRunnable).count();
        if (absentAt == null && candidates.size() > capacity) {
            throw createFailure(
                    Reason.TooManyTables,
                    "has %d tables that source.tables selects, and a job takes %d. Divide them among several jobs."
                            .formatted(candidates.size(), TableNames.MAX_TABLES));
        }
        // One table beyond the limit is enough to report it.
        Set<String> newTables =
                candidates.stream().limit(Math.max(0, capacity) + 1).collect(Collectors.toCollection(TreeSet::new));
        Map<String, Entry> previousEntries = Maps.uniqueIndex(previous.tables(), Entry::table);
        indexes.addAll(catalog.findIndexes(Sets.difference(newTables, previousEntries.keySet())));
        newTables.removeAll(indexes);

        // A table that was rejected so far keeps its time, so that it copies all that it has missed.
        Function<String, @Nullable Instant> absentAtByTable = table -> Optional.ofNullable(previousEntries.get(table))
                .map(Entry::absentAt)
                .orElse(absentAt);
        TargetRouter router = new TargetRouter(request, names, job, scheduledAt, catalog, connector, cancellation);
        List<Entry> entries = router.route(known, newTables, !outputs.isEmpty(), absentAtByTable);
        return new TableSet(previous.startTime(), entries, indexes, outputs, createNote());
    }

    /** Null if every table was listed and every pattern matches one. */
    private @Nullable String createNote() {
        Set<String> tables = new TreeSet<>(catalog.getListedNames());
        names.getLiteralNames().stream().filter(catalog::contains).forEach(tables::add);
        return Strings.emptyToNull(
                Stream.concat(Stream.ofNullable(catalog.getNote()), names.describeUnmatchedPatterns(tables).stream())
                        .collect(Collectors.joining(" ")));
    }

    /** A copy of another job's state table would corrupt the one in the target instance. */
    private boolean isStateTable(String name) {
        return name.equals(job.state().table()) || name.equals(StateLocation.DEFAULT_TABLE);
    }

    private Set<String> listOutputs(TableSet previous, Set<String> tables) {
        Set<String> outputs = OutputTableFilter.retainMatching(previous.outputs(), catalog.getListedNames());
        if (job.copy().source().instance().equals(job.copy().target().instance())
                && (!previous.outputs().isEmpty() || isSameInstance(tables))) {
            Instant otherTime = request.schedule() == null ? scheduledAt : scheduledAt.plus(OTHER_TIME_OFFSET);
            outputs.addAll(
                    new OutputTableFilter(names, Resolver.resolveTableNames(request, otherTime)).listOutputs(tables));
        }
        return outputs;
    }

    /** Instances of two regions can have the same name, and then the identities of their tables differ. */
    private boolean isSameInstance(Set<String> tables) {
        TableRef target = job.copy().target();
        for (String name : tables) {
            TableDescriptor inSource = catalog.describeIfAllowed(name).orElse(null);
            if (inSource != null) {
                TableRef sameName = new TableRef(target.dataSource(), target.instance(), name);
                TableHandle inTarget =
                        connector.forTables(job.copy().source(), sameName).target();
                try {
                    return TableIdentity.findSame(inTarget, inSource.kind(), inSource.identity(), cancellation)
                            .isPresent();
                } catch (ServiceException e) {
                    if (!e.getKind().isCallUnavailable()) {
                        throw e;
                    }
                    break;
                }
            }
        }
        return true;
    }

    private RunFailure createFailure(Reason reason, String problem) {
        TableRef source = job.copy().source();
        return new RunFailure(
                reason, "DataSource %s: instance %s %s".formatted(source.dataSource(), source.instance(), problem));
    }
}
