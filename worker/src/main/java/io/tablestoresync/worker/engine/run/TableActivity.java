package io.tablestoresync.worker.engine.run;

/** What a table's run is doing, as far as that matters for starting other tables. */
public enum TableActivity {
    /** It is being inspected or prepared, or waits for another job. Its target may not exist. */
    STARTING,
    SCANNING,
    REPLICATING,
    /** It only waits for time to pass. */
    SETTLING
}
