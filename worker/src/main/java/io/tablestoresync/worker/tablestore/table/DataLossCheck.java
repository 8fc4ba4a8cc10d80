package io.tablestoresync.worker.tablestore.table;

import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.spec.WriteMode;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.connector.TimeToLive;
import java.util.List;

/** Rejects a target of either kind that would lose data, unless {@code target.allow} accepts that loss. */
public record DataLossCheck(CopyConfig copy) {
    /** Instances in two regions can have the same name, but their tables have different identities. */
    public void checkDistinct(TableDescriptor source, TableDescriptor target) {
        if (copy.source().toId().equals(copy.target().toId())
                && source.identity().equals(target.identity())) {
            throw new RunFailure(
                    Reason.SameTable,
                    "%s and %s are the same table. Name another target table or DataSource."
                            .formatted(copy.source(), copy.target()));
        }
    }

    public void checkKeys(List<String> lostKeys) {
        if (!lostKeys.isEmpty() && !copy.allows(DataLoss.KEY_COLLISIONS)) {
            throw new RunFailure(
                    Reason.KeyCollisions,
                    ("The key of %s lacks %s, so rows of %s that differ only there would overwrite each other."
                                    + " Copy to a new table, or accept it with target.allow: [KeyCollisions].")
                            .formatted(copy.target(), String.join(", ", lostKeys), copy.source()));
        }
    }

    public void checkRetention(String optionName, TimeToLive source, TimeToLive target) {
        if (target.seconds() < source.seconds()) {
            rejectShorterRetention(optionName, source, target);
        }
    }

    public void checkVersions(int source, int target) {
        if (target < source) {
            rejectShorterRetention("maxVersions", source, target);
        }
    }

    /** {@code restamps}: whether cells lose their versions, which alone identify the cells of a time range. */
    public void checkRowDeletes(boolean restamps) {
        if (!copy.readsStream() || copy.allows(DataLoss.ROW_DELETES)) {
            return;
        }
        if (copy.sink().mode() == WriteMode.MERGE && !copy.transform().dropUnlisted()) {
            throw createRowDeletesFailure(
                    "its own columns, because the stream does not say which columns are the source's. List those in"
                            + " fields with unlistedFields: Drop");
        }
        if (restamps && copy.selection().hasTimeRange()) {
            throw createRowDeletesFailure(
                    "its cells from outside source.timeRange, because NewVersions discards their versions. Remove one"
                            + " of the two");
        }
    }

    private RunFailure createRowDeletesFailure(String problemAndAdvice) {
        return new RunFailure(
                Reason.RowDeletes,
                "When a row of %s is deleted, %s would also lose %s, or accept it with target.allow: [RowDeletes]."
                        .formatted(copy.source(), copy.target(), problemAndAdvice));
    }

    private void rejectShorterRetention(String optionName, Object source, Object target) {
        if (!copy.allows(DataLoss.SHORTER_RETENTION)) {
            throw new RunFailure(
                    Reason.ShorterRetention,
                    ("The %s of %s is %s and that of %s is %s, so older data would be lost. Raise it, or"
                                    + " accept it with target.allow: [ShorterRetention].")
                            .formatted(optionName, copy.target(), target, copy.source(), source));
        }
    }
}
