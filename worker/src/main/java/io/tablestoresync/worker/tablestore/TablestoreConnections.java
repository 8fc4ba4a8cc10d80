package io.tablestoresync.worker.tablestore;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.RateLimiter;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.worker.engine.concurrent.EventLog;
import io.tablestoresync.worker.engine.concurrent.JobLimits;
import io.tablestoresync.worker.engine.concurrent.RequestThrottle;
import io.tablestoresync.worker.engine.concurrent.Scheduler;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.connector.Connector;
import io.tablestoresync.worker.engine.connector.MemoryBudget;
import io.tablestoresync.worker.engine.connector.RetryPolicy;
import io.tablestoresync.worker.engine.history.StateLocations;
import io.tablestoresync.worker.engine.run.WorkerContext;
import io.tablestoresync.worker.engine.state.JobStateStore;
import io.tablestoresync.worker.engine.state.RetryingStateStore;
import io.tablestoresync.worker.engine.state.StateStore;
import io.tablestoresync.worker.tablestore.client.CreationGracePeriod;
import io.tablestoresync.worker.tablestore.client.InstanceClient;
import io.tablestoresync.worker.tablestore.client.SecretProvider;
import io.tablestoresync.worker.tablestore.client.TableClient;
import io.tablestoresync.worker.tablestore.statestore.StateTable;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Wires the engine to Tablestore: the clients of the source, the target and the state table.
 *
 * @param stateClient has its own connections and is outside {@code spec.limits}, so that load cannot starve a lease
 */
public record TablestoreConnections(
        WorkerContext context, TableClient source, TableClient target, InstanceClient stateClient)
        implements AutoCloseable {
    /** Half of an instance's limit, which leaves room for describing the new tables. */
    private static final double TABLE_CHANGES_PER_SECOND = 5;

    public static TablestoreConnections open(
            RunRequest request, ResolvedJob job, SecretProvider secrets, TimingConfig timing) {
        RetryPolicy retries = new RetryPolicy(timing);
        JobLimits limits = new JobLimits(job.settings());
        BiFunction<TableRef, Duration, InstanceClient> connect = (table, timeout) -> new InstanceClient(
                table.dataSource(), requireNonNull(request.dataSources().get(table.dataSource())), secrets, timeout);
        BiFunction<TableRef, String, TableClient> openTable = (table, threadName) -> new TableClient(
                table,
                connect.apply(table, timing.dataTimeout()),
                new RequestThrottle(threadName, limits.getRequestPermits()),
                RateLimiter.create(TABLE_CHANGES_PER_SECOND / job.settings().workers()),
                retries,
                new CreationGracePeriod());
        TableClient source = openTable.apply(job.copy().source(), "source");
        TableClient target = openTable.apply(job.copy().target(), "target");
        InstanceClient stateClient = connect.apply(job.state(), timing.stateTimeout());

        StateStore state = new StateTable(job.state(), stateClient, false);
        StateLocations locations = new StateLocations(
                new RetryingStateStore(state, retries),
                name -> openForeignState(source, name),
                name -> openForeignState(target, name));
        Connector connector = new TablestoreConnector(
                new TablestoreTable(source), new TablestoreTable(target), MemoryBudget.of(limits), timing);
        WorkerContext context = new WorkerContext(
                connector,
                state,
                JobStateStore.formatScope(request),
                locations,
                retries,
                limits,
                Scheduler.create(),
                timing,
                new EventLog());
        return new TablestoreConnections(context, source, target, stateClient);
    }

    @Override
    public void close() {
        List.of(source.client(), target.client(), stateClient).forEach(InstanceClient::close);
    }

    private static StateStore openForeignState(TableClient sibling, String name) {
        TableRef table = sibling.withTableName(name).ref();
        return new RetryingStateStore(new StateTable(table, sibling.client(), true), sibling.retryPolicy());
    }
}
