package io.tablestoresync.worker.engine.run;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;

/** A worker's part in a job: to copy one table or many, or to plan that. */
public interface JobExecutor {
    Report STARTING = Report.create(Phase.PENDING, Reason.Starting, "Inspecting the tables.");

    /** After {@code cancellation}, it saves its checkpoints and throws {@code CancellationException}. */
    Report execute(CancellationToken cancellation);

    /** May be called from any thread. */
    Report getProgress();
}
