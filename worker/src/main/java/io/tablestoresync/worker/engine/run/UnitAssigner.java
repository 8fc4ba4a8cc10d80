package io.tablestoresync.worker.engine.run;

import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.Stage;
import io.tablestoresync.worker.engine.state.UnitRecord;
import io.tablestoresync.worker.engine.state.WorkUnit;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Decides which units a worker claims or releases.
 *
 * @param workerCount how many workers share the run
 * @param joinedAt when this worker joined it
 * @param held the units that this worker has a task for
 * @param finished held units that are about to be stored as done
 */
record UnitAssigner(
        String workerId,
        int workerCount,
        Instant joinedAt,
        TimingConfig timing,
        RunView view,
        Set<WorkUnit> held,
        Set<WorkUnit> finished) {
    /** Enough pages in flight to hide the latency of another region. */
    private static final int MAX_CONCURRENT_SPLITS = 18;

    List<WorkUnit> chooseClaims(Instant now) {
        List<WorkUnit> available = new ArrayList<>(streamOpenUnits()
                .filter(unit -> !held.contains(unit) && isAvailable(view.getRecord(unit), now))
                .toList());
        // Each worker starts at another index, so that they seldom claim the same unit.
        Collections.rotate(available, workerId.hashCode());
        available.sort(Comparator.comparing(unit -> view.findRow(unit) == null));

        long freeSlots = countFreeSlots();
        List<WorkUnit> claims = new ArrayList<>();
        for (WorkUnit unit : available) {
            if (!unit.hasRows() || freeSlots-- > 0 || isOrphaned(view.getRecord(unit), now)) {
                claims.add(unit);
            }
        }
        return claims;
    }

    /** Shards do not end by themselves, so a worker with more than its share releases some. */
    List<WorkUnit> chooseSurplusShards() {
        return streamOpenUnits()
                .filter(unit -> unit.hasRows() && held.contains(unit))
                .limit(Math.max(0, -countFreeSlots()))
                .toList();
    }

    private long countFreeSlots() {
        List<WorkUnit> open = streamOpenUnits().filter(WorkUnit::hasRows).toList();
        long share = (open.size() + workerCount - 1L) / workerCount;
        // All shards must be read concurrently.
        long slots = view.run().stage() == Stage.REPLICATE ? share : Math.min(MAX_CONCURRENT_SPLITS, share);
        return slots - open.stream().filter(held::contains).count();
    }

    private Stream<WorkUnit> streamOpenUnits() {
        return view.units().stream()
                .filter(unit -> !view.getRecord(unit).checkpoint().done() && !finished.contains(unit));
    }

    private boolean isAvailable(UnitRecord record, Instant now) {
        return (!record.isLeasedAt(now) || workerId.equals(record.holder()))
                && !now.isBefore(record.attempts().notBefore());
    }

    /** Its lease expired after this worker joined, and no worker with a free slot has claimed it since. */
    private boolean isOrphaned(UnitRecord record, Instant now) {
        return record.holder() != null
                && record.leaseUntil().isAfter(joinedAt)
                && !now.isBefore(record.leaseUntil().plus(timing.checkpointInterval()));
    }
}
