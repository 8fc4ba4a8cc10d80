package io.tablestoresync.worker.engine.run;

import io.tablestoresync.worker.engine.state.Owner;
import java.time.Instant;

/** The run that a worker takes part in next. {@code hasPeers} tells whether other workers hold leases in it. */
record ScheduledRun(Instant scheduledAt, Owner owner, ResumePolicy.Action action, boolean hasPeers) {}
