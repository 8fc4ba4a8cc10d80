package io.tablestoresync.worker.engine.run;

import io.tablestoresync.worker.engine.state.Checkpoint;
import io.tablestoresync.worker.engine.state.UnitCounters;
import io.tablestoresync.worker.engine.state.WorkUnit;
import java.time.Instant;
import java.util.List;

/**
 * The most recent state of a unit that this worker knows.
 *
 * @param counters with the rows rejected beyond the checkpoint
 */
record UnitView(WorkUnit unit, Checkpoint checkpoint, UnitCounters counters, Instant observedAt) {
    static UnitCounters sumCounters(List<UnitView> units) {
        return units.stream().map(UnitView::counters).reduce(UnitCounters.NONE, UnitCounters::plus);
    }
}
