package io.tablestoresync.worker.engine.job;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.InvalidSpecException;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.resolve.Resolver;
import io.tablestoresync.api.resolve.SelectedTable;
import io.tablestoresync.api.resolve.TableNames;
import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.spec.NamePatterns;
import io.tablestoresync.api.spec.WriteMode;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.Connector;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.TableAdmin;
import io.tablestoresync.worker.engine.connector.TableCatalog;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.engine.run.TableRequest;
import io.tablestoresync.worker.engine.state.TableSet;
import io.tablestoresync.worker.engine.state.TableSet.Entry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Assigns tables their targets, and rejects conflicts between tables, which no single run could detect. */
final class TargetRouter {
    private static final int MAX_QUOTED_NAME_LENGTH = 300;

    private final RunRequest request;
    private final TableNames names;
    private final ResolvedJob job;
    private final Instant scheduledAt;
    private final TableCatalog catalog;
    private final Connector connector;
    private final CancellationToken cancellation;
    private final Map<String, ResolvedJob> jobByTable = new HashMap<>();
    private final Map<String, Optional<TableDescriptor>> sharedTargets = new HashMap<>();

    /** The targets and change logs to which a newly selected encrypted table writes. */
    private final Set<String> encryptedOutputs = new HashSet<>();

    TargetRouter(
            RunRequest request,
            TableNames names,
            ResolvedJob job,
            Instant scheduledAt,
            TableCatalog catalog,
            Connector connector,
            CancellationToken cancellation) {
        this.request = request;
        this.names = names;
        this.job = job;
        this.scheduledAt = scheduledAt;
        this.catalog = catalog;
        this.connector = connector;
        this.cancellation = cancellation;
    }

    /** Returns the known tables and then the new ones, each with its rejection if it has one. */
    List<Entry> route(
            List<Entry> known,
            Set<String> newTables,
            boolean sameInstance,
            Function<String, @Nullable Instant> absentAtByTable) {
        if (newTables.isEmpty()) {
            return known;
        }
        List<String> allTables = Stream.concat(known.stream().map(Entry::table), newTables.stream())
                .toList();
        Map<String, List<String>> sourcesByTarget =
                allTables.stream().collect(Collectors.groupingBy(names::getTargetName));
        Set<String> changeLogs = allTables.stream()
                .map(names::getChangeLogName)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        newTables.stream()
                .filter(table -> catalog.describeIfAllowed(table)
                        .filter(TableDescriptor::isEncrypted)
                        .isPresent())
                .flatMap(this::streamOutputs)
                .forEach(encryptedOutputs::add);

        Map<String, Entry> accepted = new HashMap<>(Maps.uniqueIndex(known, Entry::table));
        long capacity =
                TableNames.MAX_TABLES - known.stream().filter(Entry::isRunnable).count();
        List<Entry> entries = new ArrayList<>(known);
        for (String table : newTables) {
            String target = names.getTargetName(table);
            Instant absentAt = absentAtByTable.apply(table);
            List<String> sources = requireNonNull(sourcesByTarget.get(target));
            boolean shared = sources.size() > 1 || (TableRequest.isRecurring(request) && names.mayShareTarget(table));
            try {
                if (capacity <= 0) {
                    throw new RunFailure(
                            Reason.TooManyTables,
                            "%s is new, and the job has its %d tables already. Copy new tables with another job."
                                    .formatted(table, TableNames.MAX_TABLES));
                }
                boolean targetInUse = changeLogs.contains(target)
                        || (sameInstance && absentAt != null && accepted.containsKey(target));
                checkName(table, "target", target, catalog.describeIfAllowed(table), targetInUse);
                String changeLog = names.getChangeLogName(table);
                if (changeLog != null) {
                    boolean inUse =
                            sourcesByTarget.containsKey(changeLog) || (sameInstance && accepted.containsKey(changeLog));
                    checkName(table, "change log", changeLog, Optional.empty(), inUse);
                }
                List<Entry> others = sources.stream()
                        .filter(accepted::containsKey)
                        .map(accepted::get)
                        .toList();
                checkMerge(table, others);

                Entry entry = new Entry(
                        table, target, shared, isSharedWithEncryptedSource(table) ? true : null, absentAt, null, null);
                accepted.put(table, entry);
                entries.add(entry);
                capacity--;
            } catch (RunFailure e) {
                var rejection = new TableSet.Rejection(e.getReason(), requireNonNull(e.getMessage()));
                entries.add(new Entry(table, truncate(target), shared, null, absentAt, null, rejection));
            }
        }
        return entries;
    }

    private Stream<String> streamOutputs(String table) {
        return Stream.concat(Stream.of(names.getTargetName(table)), Stream.ofNullable(names.getChangeLogName(table)));
    }

    /** Any of the tables that share an output can be the one that creates it. */
    private boolean isSharedWithEncryptedSource(String table) {
        return streamOutputs(table).anyMatch(encryptedOutputs::contains);
    }

    /** {@code sameKind} describes a table of the kind that {@code name} will have, if that may limit its length. */
    private void checkName(String table, String role, String name, Optional<TableDescriptor> sameKind, boolean inUse) {
        int maxLength = sameKind.map(TableDescriptor::getMaxNameLength).orElse(Integer.MAX_VALUE);
        String problem;
        if (!name.matches(NamePatterns.TABLE)) {
            problem = "is not a table name: up to 255 letters, digits and _, with no leading digit";
        } else if (name.length() > maxLength) {
            String kind = sameKind.orElseThrow().kind().getDisplayName();
            problem = "is longer than the %d characters of a %s's name".formatted(maxLength, kind);
        } else if (name.equals(job.state().table())
                && job.state().instance().equals(job.copy().target().instance())) {
            problem = "is the state table";
        } else if (inUse) {
            problem = "is a table that the job uses for something else";
        } else {
            return;
        }
        throw new RunFailure(
                Reason.InvalidTableName,
                "The %s of %s would be '%s', which %s. Change target.table or target.rename, or exclude the table."
                        .formatted(role, table, truncate(name), problem));
    }

    private void checkMerge(String table, List<Entry> others) {
        if (others.isEmpty()) {
            return;
        }
        CopyConfig copy = resolve(table).copy();
        Entry first = others.stream().filter(Entry::isRunnable).findFirst().orElse(others.get(0));
        if (copy.sink().mode() == WriteMode.REPLACE
                && (copy.mode() == Mode.CONTINUOUS
                        || (request.schedule() != null && resolve(table).hasTimeExpressions()))) {
            String problem = "and Replace cannot empty a target that several tables replicate to independently, whether"
                    + " continuously or slot by slot. Use writeMode: Upsert";
            throw createMergeFailure(Reason.CannotReplace, first, table, problem);
        }
        if (!first.shared()) {
            String problem = "which was set up for the first alone. Exclude the second, or name it in"
                    + " source.tables.include to start over with both";
            throw createMergeFailure(Reason.KeyCollisions, first, table, problem);
        }
        for (Entry other : others) {
            if (!copy.allows(DataLoss.KEY_COLLISIONS)
                    && !copy.transform()
                            .hasDisjointKeys(resolve(other.table()).copy().transform())) {
                String problem =
                        "and no key distinguishes their rows. Add a key or tag in fields, such as {name: source,"
                                + " value: \"${table}\", role: Key}, or accept it with target.allow: [KeyCollisions]";
                throw createMergeFailure(Reason.KeyCollisions, other, table, problem);
            }
        }

        TableAdmin firstAdmin = createAdmin(first.table()).orElse(null);
        TableAdmin admin = createAdmin(table).orElse(null);
        if (firstAdmin == null || admin == null) {
            return;
        }
        TableKind kind = firstAdmin.source().kind();
        TableKind otherKind = admin.source().kind();
        if (kind != otherKind) {
            String problem = "but one is a %s and the other a %s. Give them different targets"
                    .formatted(kind.getDisplayName(), otherKind.getDisplayName());
            throw createMergeFailure(Reason.IncompatibleTarget, first, table, problem);
        }
        // The first table creates a missing target, and the others wait for that.
        TableDescriptor target = sharedTargets
                .computeIfAbsent(
                        copy.target().table(),
                        name -> bindConnector(copy).target().describe(kind, cancellation))
                .orElseGet(firstAdmin::deriveTarget);
        if (others.size() == 1) {
            firstAdmin.checkTarget(target);
        }
        admin.checkTarget(target);
    }

    private Optional<TableAdmin> createAdmin(String table) {
        CopyConfig copy = resolve(table).copy();
        return catalog.describeIfAllowed(table)
                .map(source -> bindConnector(copy).createAdmin(copy, source));
    }

    private Connector bindConnector(CopyConfig copy) {
        return connector.forTables(copy.source(), copy.target());
    }

    private ResolvedJob resolve(String table) {
        SelectedTable selected = new SelectedTable(table, true, true, isSharedWithEncryptedSource(table));
        try {
            return jobByTable.computeIfAbsent(table, key -> Resolver.resolve(request, selected, scheduledAt));
        } catch (InvalidSpecException e) {
            throw new RunFailure(Reason.InvalidSpec, "For %s, %s".formatted(table, e.getMessage()));
        }
    }

    private RunFailure createMergeFailure(Reason reason, Entry first, String second, String problem) {
        return new RunFailure(
                reason,
                "%s and %s both go to %s, %s.".formatted(first.table(), second, names.getTargetName(second), problem));
    }

    private static String truncate(String name) {
        return Ascii.truncate(name, MAX_QUOTED_NAME_LENGTH, "...");
    }
}
