package io.tablestoresync.worker.engine.job;

import com.google.common.primitives.Ints;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.worker.engine.run.TableActivity;
import io.tablestoresync.worker.engine.state.TableSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Decides which queued tables start next. */
final class TableScheduler {
    /** Enough to overlap the state calls of small tables. A large one can use the limits alone. */
    private static final int MAX_ACTIVE_TABLES = 16;

    /** Each worker describes each table that it starts. With more in the queue for that, some would time out. */
    private static final int MAX_STARTING_IN_ALL_WORKERS = 64;

    private final boolean continuous;
    private final int maxStarting;
    private final Predicate<String> wasReplicating;
    private final Map<String, Boolean> wasReplicatingByTable = new HashMap<>();

    /** Tables that replicate or only wait, and so take no slot. */
    private final Set<TableRunHandle> background = new HashSet<>();

    /** Targets that a table has found or created. */
    private final Set<String> preparedTargets = new HashSet<>();

    /** {@code wasReplicating} tells whether a table has stream offsets to resume from. */
    TableScheduler(boolean continuous, int workerCount, Predicate<String> wasReplicating) {
        this.continuous = continuous;
        this.maxStarting = Ints.constrainToRange(MAX_STARTING_IN_ALL_WORKERS / workerCount, 1, MAX_ACTIVE_TABLES);
        this.wasReplicating = wasReplicating;
    }

    List<TableRunHandle> chooseNext(List<TableRunHandle> tables, MembershipResolver members) {
        if (tables.stream().noneMatch(TableRunHandle::isQueued)) {
            return List.of();
        }
        int activeCount = 0;
        int startingCount = 0;
        Set<String> targetsInUse = new HashSet<>();
        for (TableRunHandle table : tables) {
            if (table.isActive() && !background.contains(table)) {
                TableActivity activity = table.getActivity();
                targetsInUse.add(table.getEntry().target());
                activeCount++;
                if (activity == TableActivity.STARTING) {
                    startingCount++;
                } else {
                    preparedTargets.add(table.getEntry().target());
                }
                boolean settles = activity == TableActivity.SETTLING && (continuous || !members.isReplace());
                if (settles || (continuous && activity == TableActivity.REPLICATING)) {
                    background.add(table);
                }
            }
        }

        List<TableRunHandle> chosen = new ArrayList<>();
        for (TableRunHandle table : tables) {
            TableSet.Entry entry = table.getEntry();
            boolean needsTargetAlone = !preparedTargets.contains(entry.target()) || members.isReplacePending(entry);
            // Offsets that are queued behind long snapshots would expire.
            if (table.isQueued()
                    && startingCount < maxStarting
                    && !(needsTargetAlone && targetsInUse.contains(entry.target()))
                    && (activeCount < MAX_ACTIVE_TABLES
                            || (continuous
                                    && wasReplicatingByTable.computeIfAbsent(entry.table(), wasReplicating::test)))) {
                chosen.add(table);
                targetsInUse.add(entry.target());
                activeCount++;
                startingCount++;
            }
        }
        return chosen;
    }

    void recordEnd(TableRunHandle table, Report result) {
        background.remove(table);
        if (result.phase() == Phase.SUCCEEDED) {
            preparedTargets.add(table.getEntry().target());
        }
    }
}
