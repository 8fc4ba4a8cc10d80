package io.tablestoresync.worker.engine.task;

import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.RetryPolicy;
import io.tablestoresync.worker.engine.connector.RowPipeline;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.state.TableBinding;
import java.util.concurrent.CancellationException;

/** Empties a target for Replace by dropping and recreating it. Both methods are idempotent. */
public record TargetRecreator(TaskContext context, TableBinding tables, UnitTask task) {
    /** Succeeding would present the old rows as a copy. Another source of a shared target may still replace them. */
    public static void checkTargetEmpty(CopyConfig copy, RowPipeline<?> pipeline, CancellationToken cancellation) {
        if (!copy.sink().shared() && pipeline.target().anyPageMatches(rows -> rows.size() > 0, cancellation)) {
            throw new RunFailure(
                    Reason.NothingSelected,
                    "No row of %s is selected, so Replace has left %s unchanged. Check the source and its filter."
                            .formatted(copy.source(), copy.target()));
        }
    }

    /** Returns the binding to store before the drop, which is unchanged if nothing is to be dropped. */
    TableBinding saveDefinition() {
        CancellationToken cancellation = task.cancellation();
        TableDescriptor target = context.checkTargetUnchanged(tables, cancellation);
        String current = context.admin().serializeDefinition(target, cancellation);
        // A table that an abandoned run recreated lacks the options that the run would have set last.
        TableBinding.Replaced earlier = tables.findReplaced();
        String definition = earlier != null ? earlier.definition() : current;
        if (!context.pipeline().selectsAnyRow(cancellation)) {
            checkTargetEmpty(context.copy(), context.pipeline(), cancellation);
            return tables;
        }
        // The table exists, so this only tests the permission to create it.
        create(definition);
        return tables.withReplaced(
                new TableBinding.Replaced(context.copy().target().toId(), target.identity(), definition));
    }

    /** A table without an identity may be dropped twice, but no row is written in between. */
    TableDescriptor recreate(TableBinding.Replaced old) {
        CancellationToken cancellation = task.cancellation();
        var current = context.connector().target().describe(tables.kind(), cancellation);
        if (current.isPresent() && current.get().identity().equals(old.identity())) {
            context.retries().call(cancellation, this::drop);
        }
        // A drop that timed out, here or in a worker that crashed, would drop the new table.
        context.waitForLateWrites(task.getLateWriteDeadline(), cancellation);

        // It is undocumented whether the name is free as soon as the drop has returned.
        RetryPolicy.Backoff backoff = context.retries().createBackoff();
        while (true) {
            try {
                return createSuccessor(old);
            } catch (RunFailure e) {
                backoff.pause(e, cancellation);
            }
        }
    }

    private boolean drop() {
        try {
            context.admin().dropTarget(task.cancellation());
            return true;
        } catch (ServiceException | CancellationException e) {
            if (e instanceof ServiceException error
                    ? error.getKind() == ErrorKind.TRANSIENT
                    : task.cancellation().isAborted()) {
                task.recordLateWrite(context.computeLateWriteDeadline());
            }
            throw e;
        }
    }

    private TableDescriptor createSuccessor(TableBinding.Replaced old) {
        TableDescriptor created = create(old.definition());
        if (!old.identity().isEmpty() && created.identity().equals(old.identity())) {
            throw new RunFailure(
                    Reason.NoProgress,
                    "%s still exists after it was dropped. Set a new rerun value to retry."
                            .formatted(context.copy().target()));
        }
        return created;
    }

    private TableDescriptor create(String definition) {
        return context.admin().createTarget(context.admin().parseDefinition(definition), task.cancellation());
    }
}
