package io.tablestoresync.worker.engine.run;

import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.SplitPlan;
import io.tablestoresync.worker.engine.state.Stage;
import io.tablestoresync.worker.engine.state.StreamWindow;

/** The next content of a run row. */
record Transition(RunRecord run, SplitPlan plan) {
    /** A new step that replicates from the offsets of {@code plan}. */
    static Transition toReplication(RunRecord run, StreamWindow window, SplitPlan plan) {
        return new Transition(
                run.with(window).advanceTo(Stage.REPLICATE, plan.shards().size(), 0), plan.withoutSplits());
    }

    /** For a stage without splits or shards. */
    static Transition to(Stage stage, RunRecord run, SplitPlan plan) {
        return new Transition(run.advanceTo(stage, 0, 0), plan);
    }
}
