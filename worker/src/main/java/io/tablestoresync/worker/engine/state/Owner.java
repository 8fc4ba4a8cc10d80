package io.tablestoresync.worker.engine.state;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * The resource that last requested a run.
 *
 * @param uid null for the CLI
 * @param invocation null unless it is a schedule
 * @param jobRunId null unless the job has {@code source.tables}: see {@link JobRecord}
 */
public record Owner(
        @JsonProperty("uid") @Nullable String uid,
        @JsonProperty("generation") long generation,
        @JsonProperty("rerun") String rerun,
        @JsonProperty("turn") @Nullable Invocation invocation,
        @JsonProperty("round") @Nullable Long jobRunId) {
    public boolean isSameResource(Owner other) {
        return uid != null && uid.equals(other.uid);
    }

    public boolean supersedes(Owner other) {
        return (isSameResource(other) && generation > other.generation)
                || (jobRunId != null && other.jobRunId != null && jobRunId > other.jobRunId);
    }

    public boolean hasSameInvocation(Owner other) {
        return invocation == null || other.invocation == null || invocation.id().equals(other.invocation.id());
    }

    public boolean hasSameRerun(Owner other) {
        return rerun.equals(other.rerun);
    }

    /** A CLI worker joins the run of a SyncJob without replacing its owner. */
    public Owner afterJoinOf(Owner requester) {
        return requester.uid == null && uid != null && requester.invocation == null ? this : requester;
    }

    public Owner withInvocation(Invocation next) {
        return new Owner(uid, generation, rerun, next, jobRunId);
    }

    public Owner withJobRunId(long next) {
        return new Owner(uid, generation, rerun, invocation, next);
    }
}
