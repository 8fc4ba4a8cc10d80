package io.tablestoresync.worker.engine.run;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.resolve.Resolver;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.connector.RunFailure;

/** Rejects a job that would write to a DataSource with {@code readOnly: true}. */
public final class ReadOnlyCheck {
    private ReadOnlyCheck() {}

    public static void check(RunRequest request) {
        ResolvedJob job = Resolver.resolve(request);
        if (job.copy().mode() != Mode.VERIFY || job.settings().repair()) {
            String advice = "target.dataSource names it. Check that source and target are not swapped";
            requireWritable(request, job.copy().target(), advice);
        }
        String stateAdvice = "the job keeps its state table there. Set state.dataSource to another DataSource";
        requireWritable(request, job.state(), stateAdvice);
    }

    private static void requireWritable(RunRequest request, TableRef table, String advice) {
        if (Boolean.TRUE.equals(
                requireNonNull(request.dataSources().get(table.dataSource())).readOnly())) {
            throw new RunFailure(
                    Reason.ReadOnly, "DataSource %s has readOnly: true, and %s.".formatted(table.dataSource(), advice));
        }
    }
}
