package io.tablestoresync.worker.engine.run;

import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.EventLog;
import io.tablestoresync.worker.engine.concurrent.JobLimits;
import io.tablestoresync.worker.engine.concurrent.Scheduler;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.connector.Connector;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.RetryPolicy;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.history.StateLocations;
import io.tablestoresync.worker.engine.state.Clocks;
import io.tablestoresync.worker.engine.state.JobStateStore;
import io.tablestoresync.worker.engine.state.RetryingStateStore;
import io.tablestoresync.worker.engine.state.StateStore;
import io.tablestoresync.worker.engine.state.TableBinding;
import io.tablestoresync.worker.engine.task.TableIdentity;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What the engine needs to work on a job, or on one of its tables. The application wires it to a connector.
 *
 * @param stateStore makes single attempts
 * @param scope the key prefix of the job's or table's rows in the state store
 */
public record WorkerContext(
        Connector connector,
        StateStore stateStore,
        String scope,
        StateLocations locations,
        RetryPolicy retries,
        JobLimits limits,
        Scheduler scheduler,
        TimingConfig timing,
        EventLog log) {
    /** The same connections for the tables of one run. Those of a schedule can differ from slot to slot. */
    public WorkerContext forCopy(CopyConfig copy) {
        Connector tables = connector.forTables(copy.source(), copy.target());
        EventLog tableLog = log.withField("table", copy.source().table());
        return new WorkerContext(tables, stateStore, scope, locations, retries, limits, scheduler, timing, tableLog);
    }

    /** The same connections, threads and limits for one table of {@code source.tables}. */
    public WorkerContext forMember(String table, TimingConfig memberTiming) {
        Connector tables = connector.withOwnQueues();
        String memberScope = state().forMember(table).scope();
        Scheduler queue = scheduler.withOwnQueue();
        return new WorkerContext(tables, stateStore, memberScope, locations, retries, limits, queue, memberTiming, log);
    }

    /** Retries its calls. */
    public JobStateStore state() {
        return new JobStateStore(new RetryingStateStore(stateStore, retries), scope);
    }

    /** For periodic calls, which the next period repeats. */
    public JobStateStore stateWithoutRetries() {
        return new JobStateStore(stateStore, scope);
    }

    /** Makes a job's first write, and creates the state store if it does not exist. */
    public boolean writeOrCreateStore(Predicate<JobStateStore> write, CancellationToken cancellation) {
        return retries.call(cancellation, error -> error.getKind() == ErrorKind.NOT_FOUND, () -> {
            try {
                return write.test(stateWithoutRetries());
            } catch (ServiceException e) {
                if (e.getKind() == ErrorKind.NOT_FOUND && stateStore.create(cancellation)) {
                    return write.test(stateWithoutRetries());
                }
                throw e;
            }
        });
    }

    /** Empty if the target of {@code tables} has been dropped or recreated. */
    Optional<TableDescriptor> findSameTarget(TableBinding tables, CancellationToken cancellation) {
        return TableIdentity.findSame(connector.target(), tables.kind(), tables.target(), cancellation);
    }

    /** By the state store's clock, which must have responded before. */
    public Instant now() {
        return stateStore.getTime().now();
    }

    /** The source must have responded before, too. */
    public Clocks readClocks() {
        return new Clocks(now(), SourceTime.from(connector.source().now()));
    }

    /** Longer than the configured lease while the state store is slow. */
    public Duration computeLease() {
        return stateStore.latency().computeLease(timing);
    }
}
