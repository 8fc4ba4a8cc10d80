package io.tablestoresync.worker.engine.history;

import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.worker.engine.state.Cutover;
import io.tablestoresync.worker.engine.state.RunRecord;

/**
 * The job that requests to write a target.
 *
 * @param job the scope of its resource
 * @param recurring whether it is a Continuous job or a schedule, which writes repeatedly
 * @param jobRunOpen whether it has {@code source.tables} and has not succeeded as a whole
 */
public record Requester(String job, boolean recurring, boolean jobRunOpen) {
    /** The {@link Cutover#attempt} of a cutover by {@code run}. */
    static long getAttempt(RunRecord run) {
        return requireNonNullElse(run.owner().jobRunId(), run.id());
    }

    boolean isOwnCutover(Cutover cutover, RunRecord run) {
        return cutover.job().equals(job) && cutover.attempt() == getAttempt(run);
    }

    String formatOwner(RunRecord run) {
        return String.join(" ", job, run.identity().hash(), run.owner().rerun());
    }
}
