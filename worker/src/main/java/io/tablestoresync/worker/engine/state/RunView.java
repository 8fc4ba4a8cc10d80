package io.tablestoresync.worker.engine.state;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import io.tablestoresync.worker.engine.connector.ServiceTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run and the units of its current step, as one read returned them. */
public final class RunView {
    private final StateRow<RunRecord> runRow;
    private final Map<String, StateRow<UnitRecord>> rowsByUnitId;
    private final List<String> obsoleteEntries;
    private final ServiceTime time;
    private final List<WorkUnit> units;
    private final List<UnitRecord> records;

    RunView(
            StateRow<RunRecord> runRow,
            Map<String, StateRow<UnitRecord>> rowsByUnitId,
            List<String> obsoleteEntries,
            ServiceTime time) {
        this.runRow = runRow;
        this.rowsByUnitId = rowsByUnitId;
        this.obsoleteEntries = obsoleteEntries;
        this.time = time;
        this.units = run().step().listUnits();
        this.records = units.stream()
                .map(this::findRow)
                .map(row -> (row == null ? UnitRecord.UNCLAIMED : row.value()).applyEpoch(run().step()))
                .toList();
    }

    public RunRecord run() {
        return runRow.value();
    }

    public StateRow<RunRecord> runRow() {
        return runRow;
    }

    public ServiceTime time() {
        return time;
    }

    public List<WorkUnit> units() {
        return units;
    }

    public Stream<UnitRecord> records() {
        return records.stream();
    }

    /** Requires a view that was read with details. */
    public SplitPlan parsePlan() {
        return runRow.parseDetail(SplitPlan.class);
    }

    /** Null if the unit has never been claimed. */
    public @Nullable StateRow<UnitRecord> findRow(WorkUnit unit) {
        return rowsByUnitId.get(unit.id());
    }

    /** A unit that this step does not have, or not yet, is unclaimed. */
    public UnitRecord getRecord(WorkUnit unit) {
        int firstTarget = units.size() - run().step().targetUnits();
        int firstSource = firstTarget - run().step().sourceUnits();
        int index = switch (unit.kind()) {
            case SOURCE -> firstSource + unit.index() < firstTarget ? firstSource + unit.index() : -1;
            case TARGET -> firstTarget + unit.index() < units.size() ? firstTarget + unit.index() : -1;
            default -> units.subList(0, firstSource).indexOf(unit);
        };
        return index < 0 ? UnitRecord.UNCLAIMED : records.get(index);
    }

    /** For {@link Stage#REPLICATE}, in the order of the plan's shards. */
    public List<Checkpoint> listShardCheckpoints() {
        return units.stream()
                .filter(WorkUnit::hasRows)
                .map(unit -> getRecord(unit).checkpoint())
                .toList();
    }

    /** The latest time at which a worker can have been writing. */
    public Instant getLastActiveTime() {
        return records().map(UnitRecord::leaseUntil).reduce(run().times().updatedAt(), Comparators::max);
    }

    public boolean isStepDone() {
        return records().allMatch(record -> record.checkpoint().done());
    }

    public UnitCounters sumCounters() {
        return sumCounters(unit -> true);
    }

    public UnitCounters sumCounters(Predicate<WorkUnit> included) {
        return units.stream()
                .filter(included)
                .map(unit -> getRecord(unit).checkpoint().counters())
                .reduce(UnitCounters.NONE, UnitCounters::plus);
    }

    public Set<String> findLeaseHolders(Instant now) {
        return records()
                .filter(record -> record.isLeasedAt(now))
                .map(UnitRecord::holder)
                .collect(Collectors.toSet());
    }

    /** {@code step} extended by the writes of unknown outcome of this view's step. */
    public RunRecord.Step inheritLateWrites(RunRecord.Step step, Duration lateWriteWindow) {
        Instant deadline = units.stream()
                .filter(unit -> run().step().stage().writesRows() && !unit.equals(WorkUnit.SINGLE))
                .map(unit -> getRecord(unit).computeLateWriteDeadline(lateWriteWindow))
                .reduce(requireNonNullElse(step.lateWriteDeadline(), Instant.EPOCH), Comparators::max);
        return step.withLateWriteDeadline(deadline.equals(Instant.EPOCH) ? null : deadline);
    }

    /** For {@link Stage#REPLICATE}: the shards of {@code plan}, each starting at its checkpoint. */
    public SplitPlan carryOverOffsets(SplitPlan plan, Duration lateWriteWindow, Instant now) {
        List<Shard> shards = new ArrayList<>();
        for (Shard shard : plan.shards()) {
            UnitRecord record = getRecord(new WorkUnit(WorkUnit.Kind.SOURCE, shards.size()));
            ShardState state =
                    record.checkpoint().shard() != null ? record.checkpoint().shard() : shard.start();
            Instant deadline = record.computeLateWriteDeadline(lateWriteWindow);
            shards.add(shard.withStart(
                    state == null ? null : state.coverPredecessor(deadline, now).toNextStart()));
        }
        return SplitPlan.NONE.withShards(shards);
    }

    /** The units of earlier steps, and all units once the run has succeeded. Any worker may delete them. */
    Stream<String> listObsoleteEntries() {
        Stream<String> current = rowsByUnitId.values().stream().map(StateRow::entry);
        return Stream.concat(obsoleteEntries.stream(), run().hasSucceeded() ? current : Stream.empty());
    }
}
