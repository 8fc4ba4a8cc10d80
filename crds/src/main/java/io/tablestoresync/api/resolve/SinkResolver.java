package io.tablestoresync.api.resolve;

import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.spec.Source;
import io.tablestoresync.api.spec.SyncJobSpec;
import io.tablestoresync.api.spec.Target;
import io.tablestoresync.api.spec.WriteMode;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Resolves the spec fields that make up a {@link SinkConfig}. */
final class SinkResolver {
    private static final Duration MIN_TIME_TO_LIVE = Duration.ofDays(1);

    private SinkResolver() {}

    static SinkConfig resolve(
            SyncJobSpec spec, Mode mode, @Nullable TableRef changeLog, @Nullable SelectedTable selectedTable) {
        Target target = spec.target();
        List<DataLoss> allow = requireNonNullElse(target.allow(), List.of());
        allow.forEach(loss -> SpecAssert.require("spec.target.allow", loss != null, "has an empty item"));
        WriteMode writeMode = requireNonNullElse(target.writeMode(), WriteMode.UPSERT);
        boolean readsStream = mode == Mode.INCREMENTAL || mode == Mode.CONTINUOUS;
        SpecAssert.require(
                "spec.target.writeMode",
                writeMode != WriteMode.INSERT_ONLY || !readsStream,
                "InsertOnly is for mode: Full, because it would discard every later change to a row");
        SpecAssert.require(
                "spec.target.changeLog",
                changeLog == null || readsStream,
                "needs mode: Incremental or Continuous, because changes are read from the stream");
        if (writeMode == WriteMode.REPLACE) {
            checkReplace(spec, mode, allow);
        }
        Target.Create create = requireNonNullElse(target.create(), new Target.Create(null, null));
        SpecAssert.requireInRange("spec.target.create.maxVersions", create.maxVersions(), 1, Integer.MAX_VALUE);
        boolean alreadyTruncated = writeMode == WriteMode.REPLACE && selectedTable != null && !selectedTable.replaces();
        return new SinkConfig(
                alreadyTruncated ? WriteMode.UPSERT : writeMode,
                !Boolean.FALSE.equals(target.createIfMissing()),
                create.timeToLive() == null ? null : parseTimeToLive(create.timeToLive()),
                create.maxVersions(),
                Set.copyOf(allow),
                changeLog,
                selectedTable != null && selectedTable.shared(),
                selectedTable != null && selectedTable.sharedWithEncryptedSource(),
                mode != Mode.VERIFY || Boolean.TRUE.equals(spec.repair()));
    }

    private static void checkReplace(SyncJobSpec spec, Mode mode, List<DataLoss> allow) {
        SpecAssert.require(
                "spec.target.writeMode",
                mode == Mode.FULL || (mode == Mode.CONTINUOUS && !Boolean.FALSE.equals(spec.initialCopy())),
                "Replace truncates the target, so it needs a snapshot: mode: Full, or Continuous with initialCopy: true");
        Source source = spec.source();
        boolean partial = source.measurement() != null
                || source.timeRange() != null
                || source.keyRange() != null
                || source.filter() != null;
        SpecAssert.require(
                "spec.target.writeMode",
                !partial || allow.contains(DataLoss.PARTIAL_REPLACE),
                "Replace truncates the whole target, but only a part of the source is selected. To accept"
                        + " this, set target.allow: [PartialReplace]");
    }

    private static int parseTimeToLive(String text) {
        String field = "spec.target.create.timeToLive";
        if (text.equals("-1")) {
            return -1;
        }
        Duration timeToLive = Durations.parse(field, text);
        boolean inRange = timeToLive.compareTo(MIN_TIME_TO_LIVE) >= 0 && timeToLive.toSeconds() <= Integer.MAX_VALUE;
        SpecAssert.require(field, inRange, "must be from 1d to 24855d, or -1 for no expiry");
        return (int) timeToLive.toSeconds();
    }
}
