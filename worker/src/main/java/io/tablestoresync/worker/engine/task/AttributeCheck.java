package io.tablestoresync.worker.engine.task;

import static io.tablestoresync.worker.engine.task.ChangedKeyFilter.areExtraRowsErrors;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import io.tablestoresync.api.status.Verification;
import io.tablestoresync.worker.engine.connector.MetadataSync;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.connector.WriteListener;
import io.tablestoresync.worker.engine.state.Json;
import io.tablestoresync.worker.engine.state.RowIssue;
import io.tablestoresync.worker.engine.state.RowIssue.Kind;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.RunTotals;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Verifies series attributes, which are in neither a snapshot nor the stream, and with {@code repair} rewrites them.
 */
record AttributeCheck<M>(TaskContext context, MetadataSync<M> metadata, RunRecord run, UnitTask task) {

    private static final int REPAIR_BATCH_SIZE = 1000;

    /** The result of one comparison. {@code issues} may be fewer than the differences. */
    private static final class Differences {
        private final Map<Long, RowIssue.Entry> issues = new HashMap<>();
        private final Multiset<Kind> kinds = EnumMultiset.create(Kind.class);
        private long rejectedCount;
    }

    /** Null if all attributes were equal. */
    RunTotals.@Nullable Comparison verify() {
        long repairedCount = context.settings().repair() ? repair() : 0;
        Set<String> rejectedKeys = readRejectedKeys();
        // The service can take a minute to list an attribute, so a difference counts only once it has lasted that long.
        Duration listingDelay = context.timing().creationGracePeriod().dividedBy(2);
        Instant deadline = context.getTargetTime().plus(listingDelay);
        boolean settled = !context.getTargetTime().isBefore(deadline);
        Differences differences = compare(rejectedKeys);
        while (!settled && failsVerification(differences)) {
            task.cancellation().sleep(context.timing().maxBackoff());
            settled = !context.getTargetTime().isBefore(deadline);
            differences = compare(rejectedKeys);
        }

        context.issues().save(task.step(), task.unit(), differences.issues, task.cancellation());
        Multiset<Kind> kinds = differences.kinds;
        var counts = new Verification(
                0, kinds.count(Kind.Different), kinds.count(Kind.Extra), kinds.count(Kind.Changed), repairedCount);
        return differences.issues.isEmpty() && repairedCount == 0
                ? null
                : new RunTotals.Comparison(task.step(), counts, 0, differences.rejectedCount);
    }

    private boolean failsVerification(Differences differences) {
        return differences.kinds.count(Kind.Different) > differences.rejectedCount
                || (differences.kinds.contains(Kind.Extra) && areExtraRowsErrors(context.copy(), run.tables()));
    }

    private Differences compare(Set<String> rejectedKeys) {
        Differences differences = new Differences();
        SourceTime runStart = ChangedKeyFilter.getStartTime(run, context.readClocks());
        String table = context.copy().source().table();
        forEachDifference(difference -> {
            boolean rejected = rejectedKeys.contains(Json.write(difference.key()));
            Kind originalKind = difference.extraOnly() ? Kind.Extra : Kind.Different;
            Kind kind = rejected || difference.updateTime().isBefore(runStart) ? originalKind : Kind.Changed;
            differences.kinds.add(kind);
            differences.rejectedCount += rejected && !difference.extraOnly() ? 1 : 0;
            long ordinal = differences.issues.size();
            if (ordinal < SplitScan.MAX_STORED_DIFFERENCES) {
                String id = RowIssue.formatId(task.step(), task.unit(), ordinal);
                RowIssue issue = new RowIssue(id, kind, table, difference.key(), "Attributes");
                differences.issues.put(ordinal, new RowIssue.Entry(issue, 0));
            }
        });
        return differences;
    }

    private void forEachDifference(Consumer<MetadataSync.Difference<M>> consumer) {
        metadata.compareAttributes(consumer, task.cancellation());
    }

    /** Returns the number of series that it rewrote. */
    private long repair() {
        List<M> batch = new ArrayList<>();
        LongAdder writtenCount = new LongAdder();
        forEachDifference(difference -> {
            if (!difference.extraOnly()) {
                batch.add(difference.expected());
            }
            if (batch.size() == REPAIR_BATCH_SIZE) {
                writtenCount.add(flush(batch));
            }
        });
        writtenCount.add(flush(batch));
        if (writtenCount.sum() > 0) {
            context.waitForLateWrites(task.getLateWriteDeadline(), task.cancellation());
        }
        return writtenCount.sum();
    }

    private int flush(List<M> batch) {
        List<M> series = List.copyOf(batch);
        batch.clear();
        WriteListener listener = new IssueRecorder(context, task, 0).createListener(index -> 0, false);
        return series.size()
                - metadata.write(series, listener, task.cancellation()).join();
    }

    /** Of the series whose metadata the target rejected within {@code errorLimit}. */
    private Set<String> readRejectedKeys() {
        Set<String> keys = new HashSet<>();
        for (long step : run.totals().rejectSteps()) {
            context.issues().forEach(step, task.cancellation(), entry -> {
                if (entry.issue().key().timeMicros() == null) {
                    keys.add(Json.write(entry.issue().key()));
                }
            });
        }
        return keys;
    }
}
