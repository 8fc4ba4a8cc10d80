package io.tablestoresync.worker.engine.job;

import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.Deadline;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.run.FailurePolicy;
import io.tablestoresync.worker.engine.run.WorkerContext;
import io.tablestoresync.worker.engine.state.JobLease;
import io.tablestoresync.worker.engine.state.JobRecord;
import io.tablestoresync.worker.engine.state.JobStateStore;
import io.tablestoresync.worker.engine.state.StateRow;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.event.Level;

/** Renews the {@link JobLease}, which shows that a worker is present and counts the time towards the job's timeout. */
final class JobHeartbeat {
    /** These calls must outlive a cancellation. Their timeout bounds them. */
    private final CancellationToken stateCalls = new CancellationToken();

    private final WorkerContext context;
    private final Instant joinedAt;
    private JobLease lease;
    private Deadline nextRenewal = Deadline.now();

    JobHeartbeat(JobRecord record, WorkerContext context) {
        this.context = context;
        this.joinedAt = context.now();
        this.lease = JobLease.create(record.times().attempt());
    }

    /** Throws {@code Superseded} if a later attempt has begun. */
    void renewIfDue() {
        if (nextRenewal.hasPassed()) {
            nextRenewal = Deadline.after(context.timing().checkpointInterval());
            if (!renew(context.computeLease())) {
                throw FailurePolicy.superseded();
            }
        }
    }

    void release() {
        renew(Duration.ZERO);
    }

    Duration getElapsed() {
        Instant now = context.now();
        return lease.renew(joinedAt, now, now).elapsed();
    }

    private boolean renew(Duration duration) {
        JobStateStore state = context.stateWithoutRetries();
        try {
            StateRow<JobLease> row = state.readJobLease(stateCalls).orElse(null);
            if (row != null && row.value().attempt() > lease.attempt()) {
                return false;
            }
            Instant now = context.now();
            lease = (row != null && row.value().attempt() == lease.attempt() ? row.value() : lease)
                    .renew(joinedAt, now, now.plus(duration));
            // If another worker wrote first, it has counted the same time.
            state.saveJobLease(row, lease, stateCalls);
        } catch (ServiceException e) {
            // The tables get the same error, and decide whether it is fatal.
            context.log().atLevel(Level.DEBUG, "state").log("Cannot renew the job's lease. {}", e.getMessage());
        }
        return true;
    }
}
