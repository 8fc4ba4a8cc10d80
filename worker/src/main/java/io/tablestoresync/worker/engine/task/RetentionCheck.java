package io.tablestoresync.worker.engine.task;

import io.tablestoresync.api.resolve.Durations;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.state.StreamWindow;
import java.util.function.Supplier;

/** Fails a run whose unreplicated changes have left the stream, because skipping them would lose rows. */
public record RetentionCheck(TaskContext context, StreamWindow window) {

    public static RunFailure retentionExceeded(TableRef source, StreamWindow window, SourceTime since, SourceTime now) {
        String cause = "the stream keeps only " + Durations.format(window.retention());
        return streamLost(source, cause, since, since.max(window.getOldestRetained(now)));
    }

    static RunFailure streamLost(TableRef source, String cause, SourceTime from, SourceTime to) {
        return new RunFailure(
                Reason.StreamLost,
                "Changes to %s from %s to %s may be lost: %s. Set a new rerun value to recover with a full copy."
                        .formatted(source, from, to, cause));
    }

    /** Runs a stream call for a reader that needs every change from {@code since}. */
    <T> T translateErrors(SourceTime since, Supplier<T> call) {
        TableRef source = context.copy().source();
        try {
            return call.get();
        } catch (ServiceException e) {
            throw switch (e.getKind()) {
                case TRIMMED -> retentionExceeded(source, window, since, context.getSourceTime());
                case NOT_FOUND, INVALID -> {
                    String cause = "the stream or one of its shards no longer exists (%s)".formatted(e.getCode());
                    yield streamLost(source, cause, since, context.getSourceTime());
                }
                default -> e;
            };
        }
    }

    /** The service may silently start later than requested. Call after its response. */
    void checkRetained(SourceTime since) {
        SourceTime now = context.getSourceTime();
        if (since.isBefore(window.getOldestRetained(now))) {
            throw retentionExceeded(context.copy().source(), window, since, now);
        }
    }
}
