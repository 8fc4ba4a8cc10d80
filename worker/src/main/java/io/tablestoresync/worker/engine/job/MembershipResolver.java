package io.tablestoresync.worker.engine.job;

import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.SelectedTable;
import io.tablestoresync.api.spec.WriteMode;
import io.tablestoresync.worker.engine.run.TableRequest;
import io.tablestoresync.worker.engine.state.JobRecord;
import io.tablestoresync.worker.engine.state.TableSet;

/** Derives what each table takes from the job record. */
public record MembershipResolver(RunRequest request, String invocationId, JobRecord record) {
    public TableRequest createRequest(TableSet.Entry entry) {
        boolean replaces = !record.replacedTargets().contains(entry.target());
        // If no earlier table had a row, the last is the target's only source, and must not leave old rows there.
        boolean onlySource = isReplace() && replaces && !hasLaterSource(entry);
        boolean encrypted = Boolean.TRUE.equals(entry.sharedWithEncryptedSource());
        SelectedTable table = new SelectedTable(entry.table(), entry.shared() && !onlySource, replaces, encrypted);
        boolean repeatsSuccess = record.repeatedRerun().equals(record.owner().rerun());
        var membership = new TableRequest.JobMembership(
                table,
                record.getJobRunId(),
                record.times().scheduledAt(),
                record.tableSet().startTime(),
                entry.absentAt(),
                repeatsSuccess,
                !record.closed());
        return new TableRequest(request, invocationId, membership);
    }

    boolean isReplace() {
        return request.spec().target().writeMode() == WriteMode.REPLACE;
    }

    /** Whether Replace has yet to recreate the target of {@code entry}. */
    boolean isReplacePending(TableSet.Entry entry) {
        return isReplace() && !record.replacedTargets().contains(entry.target());
    }

    /** If so, the other tables of its target must be told whether it did. */
    boolean mayReplaceSharedTarget(TableSet.Entry entry) {
        return entry.shared() && isReplacePending(entry);
    }

    private boolean hasLaterSource(TableSet.Entry entry) {
        return record.tableSet().tables().stream()
                .dropWhile(other -> !other.table().equals(entry.table()))
                .skip(1)
                .anyMatch(other -> other.isRunnable() && other.target().equals(entry.target()));
    }
}
