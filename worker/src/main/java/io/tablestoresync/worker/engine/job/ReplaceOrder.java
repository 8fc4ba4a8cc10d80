package io.tablestoresync.worker.engine.job;

import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.RowPipeline;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.run.PreflightCheck;
import io.tablestoresync.worker.engine.run.WorkerContext;
import io.tablestoresync.worker.engine.state.JobRecord;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.Stage;
import io.tablestoresync.worker.engine.state.TableSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Orders the tables of a shared target so that the one that recreates it comes first. */
record ReplaceOrder(RunRequest request, String invocationId, WorkerContext context, CancellationToken cancellation) {
    /** A table without a selected row still writes its series metadata, which a later Replace would erase. */
    JobRecord moveNonEmptyFirst(JobRecord record) {
        MembershipResolver members = new MembershipResolver(request, invocationId, record);
        Set<TableSet.Entry> moved = new HashSet<>();
        record.tableSet().listRunnable().stream()
                .filter(members::mayReplaceSharedTarget)
                .collect(Collectors.groupingBy(TableSet.Entry::target))
                .values()
                .forEach(sources -> sources.stream()
                        .filter(entry -> mayGoFirst(members, entry))
                        .findFirst()
                        .filter(entry -> !entry.equals(sources.get(0)))
                        .ifPresent(moved::add));
        return moveFirst(record, moved::contains);
    }

    /**
     * A table that was stopped while it recreated a shared target must finish that first. The others would create the
     * missing target without its saved definition, or write rows that it then erases.
     */
    JobRecord moveInterruptedFirst(JobRecord record, Function<String, Optional<RunRecord>> runByTable) {
        return moveFirst(
                record, entry -> isReplacing(runByTable.apply(entry.table()).orElse(null), record));
    }

    private JobRecord moveFirst(JobRecord record, Predicate<TableSet.Entry> predicate) {
        MembershipResolver members = new MembershipResolver(request, invocationId, record);
        List<TableSet.Entry> tables = record.tableSet().tables();
        Set<TableSet.Entry> ordered = new LinkedHashSet<>();
        tables.stream()
                .filter(members::mayReplaceSharedTarget)
                .filter(predicate)
                .forEach(ordered::add);
        ordered.addAll(tables);
        return record.withTableSet(record.tableSet().withTables(List.copyOf(ordered)));
    }

    private boolean mayGoFirst(MembershipResolver members, TableSet.Entry entry) {
        CopyConfig copy = members.createRequest(entry)
                .resolve(members.record().times().scheduledAt())
                .copy();
        try {
            RowPipeline<?> pipeline = new PreflightCheck(copy, context.forCopy(copy), cancellation)
                    .inspect(null)
                    .pipeline();
            return pipeline.metadata() == null || pipeline.selectsAnyRow(cancellation);
        } catch (RunFailure | ServiceException e) {
            // Its own run reports that, before the others have written anything.
            return true;
        }
    }

    /** Within an invocation or SyncJob, a table yet to find a row keeps its index, which tells if it is the last. */
    private static boolean isReplacing(@Nullable RunRecord run, JobRecord record) {
        if (run == null) {
            return false;
        }
        return run.stage() == Stage.PREPARE
                ? run.tables().findReplaced() != null
                : run.stage() == Stage.SAVE_DEFINITION && !run.owner().hasSameInvocation(record.owner());
    }
}
