package io.tablestoresync.worker.engine.task;

import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.connector.TableHandle;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.engine.state.RunRecord;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Detects a table that was dropped or recreated, whose missing rows the stored offsets would skip. */
public final class TableIdentity {
    private TableIdentity() {}

    /** An unknown identity, of a table without a stream or one that is yet to be created, matches any. */
    public static boolean matches(@Nullable String recorded, @Nullable TableDescriptor current) {
        if (recorded == null || current == null) {
            return recorded == null;
        }
        return recorded.isEmpty() || recorded.equals(current.identity()) || recorded.equals(current.streamId());
    }

    /** Empty if the table does not exist or has another identity. */
    public static Optional<TableDescriptor> findSame(
            TableHandle table, TableKind kind, @Nullable String recorded, CancellationToken cancellation) {
        return table.describe(kind, cancellation).filter(current -> matches(recorded, current));
    }

    /** A replicated table is identified by its stream, so a new stream is indistinguishable from a new table. */
    public static RunFailure sourceChanged(TableRef source, RunRecord run) {
        return tableChanged(
                run.window() == null
                        ? "%s was dropped or recreated, so the copy is incomplete.".formatted(source)
                        : "%s or its stream was dropped or recreated, so changes since %s are lost."
                                .formatted(source, run.window().watermark().time()));
    }

    public static RunFailure targetChanged(TableRef target) {
        return tableChanged("%s was dropped or recreated, so it lacks the rows copied so far.".formatted(target));
    }

    private static RunFailure tableChanged(String problem) {
        return new RunFailure(Reason.TableChanged, problem + " Set a new rerun value to start over.");
    }
}
