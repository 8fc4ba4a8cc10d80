package io.tablestoresync.worker.engine.history;

import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.worker.engine.state.Cutover;
import io.tablestoresync.worker.engine.state.SourceLink;
import io.tablestoresync.worker.engine.state.TargetRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stored state of one target table and one of its sources. Either is null if no run has stored it. */
public record TargetHistory(
        @Nullable TargetRecord record, @Nullable SourceLink link) {
    static final TargetHistory NONE = new TargetHistory(null, null);

    /** Whether the target was created for this source, and has received only rows that {@code copy} selects. */
    public boolean isExclusiveTo(CopyConfig copy) {
        TargetRecord.Creation creation = findCreation(copy);
        return creation != null && Fingerprints.hashRowSet(copy).equals(creation.rowSet()) && findCutover() == null;
    }

    /** Null unless a run created the target for the source of {@code copy}. */
    public TargetRecord.@Nullable Creation findCreation(CopyConfig copy) {
        TargetRecord.Creation creation = record == null ? null : record.creation();
        return creation != null && creation.source().equals(copy.source().toId()) ? creation : null;
    }

    /** Whether a schedule is going to copy the source's later changes. */
    public boolean isScheduled() {
        return link != null && link.offsets().stream().anyMatch(SourceLink.Offset::scheduled);
    }

    TargetRecord getRecordOrDefault(String targetIdentity) {
        return record != null ? record : new TargetRecord(targetIdentity, null, null);
    }

    SourceLink getLinkOrDefault(CopyConfig copy, String sourceIdentity, String targetIdentity) {
        return link != null ? link : SourceLink.create(copy.source().toId(), sourceIdentity, targetIdentity);
    }

    @Nullable
    Cutover findCutover() {
        return record == null ? null : record.cutover();
    }

    List<Cutover> listSourceCutovers() {
        return link == null ? List.of() : link.cutovers();
    }
}
