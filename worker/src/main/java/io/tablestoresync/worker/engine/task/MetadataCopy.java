package io.tablestoresync.worker.engine.task;

import com.google.common.collect.Comparators;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.worker.engine.concurrent.RepeatingTask;
import io.tablestoresync.worker.engine.connector.MetadataSync;
import io.tablestoresync.worker.engine.connector.WriteListener;
import io.tablestoresync.worker.engine.state.UnitCounters;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Copies series attributes, and series that have no points. */
record MetadataCopy<M>(TaskContext context, MetadataSync<M> metadata, UnitTask task) {
    private static final int MAX_PENDING_PAGES = 4;

    /** A series that the target rejects counts as a rejected row. */
    Optional<Duration> copyAll() {
        Deque<CompletableFuture<?>> pendingPages = new ArrayDeque<>();
        long ordinal = task.getStart().getNextOrdinal();
        String token = task.getStart().token();
        do {
            MetadataSync.Listing<M> listing = readPage(token);
            IssueRecorder recorder = new IssueRecorder(context, task, ordinal);
            int seriesCount = listing.series().size();
            var written =
                    metadata.write(listing.series(), recorder.createListener(index -> 0, true), task.cancellation());
            task.addPage(written, (checkpoint, rejected) -> {
                UnitCounters counters =
                        recorder.toCounters(UnitCounters.countRejected(rejected), seriesCount - rejected);
                return new UnitTask.TaskProgress(checkpoint.afterPage(counters, listing.nextToken()), null);
            });
            token = listing.nextToken();
            ordinal += seriesCount;
            pendingPages.add(task.getPendingPages());
            if (pendingPages.size() == MAX_PENDING_PAGES) {
                pendingPages.remove().join();
            }
        } while (token != null);
        return RepeatingTask.DONE;
    }

    /** The periodic copy during replication, which counts nothing. Its checkpoint has the time of the last copy. */
    Optional<Duration> refreshIfDue() {
        if (task.isReplicationEnding()) {
            return task.finish(null);
        }
        Instant lastCopy = Comparators.max(
                Instant.ofEpochMilli(task.getProgress().checkpoint().progress()),
                task.coordinator().getView().run().times().startedAt());
        Instant now = context.readClocks().now();
        if (!now.isBefore(lastCopy.plus(context.timing().stream().attributeRefreshInterval()))) {
            refresh();
            task.updateCheckpoint(checkpoint -> checkpoint.withProgress(now.toEpochMilli()));
        }
        return Optional.of(context.timing().checkpointInterval());
    }

    private void refresh() {
        WriteListener listener = new IssueRecorder(context, task, 0).createListener(index -> 0, false);
        long rejectedCount = 0;
        String token = null;
        do {
            MetadataSync.Listing<M> listing = readPage(token);
            rejectedCount += metadata.write(listing.series(), listener, task.cancellation())
                    .join();
            token = listing.nextToken();
        } while (token != null && !task.isReplicationEnding());
        if (rejectedCount > 0) {
            TableRef target = context.copy().target();
            context.log().atWarn("metadata").log("{} rejected the metadata of {} series.", target, rejectedCount);
        }
    }

    private MetadataSync.Listing<M> readPage(@Nullable String token) {
        return TokenRejectedException.translate(token, () -> metadata.list(token, task.cancellation()));
    }
}
