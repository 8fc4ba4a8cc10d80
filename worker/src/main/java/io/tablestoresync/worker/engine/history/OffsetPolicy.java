package io.tablestoresync.worker.engine.history;

import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.SourceLink;
import io.tablestoresync.worker.engine.state.SourceLink.Offset;
import io.tablestoresync.worker.engine.state.StreamWindow;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides how far the offset of a {@link SourceLink} advances. An offset that is too early only repeats changes. */
record OffsetPolicy(CopyConfig copy, String streamId, RunRecord run) {
    /** For the first run between two tables: no row that the source deleted earlier can have been copied. */
    SourceLink initialize(SourceLink link, SourceTime sourceNow) {
        SourceTime start =
                run.window() == null ? sourceNow : run.window().from().min(sourceNow);
        return putOffset(link, start, start);
    }

    SourceLink advance(SourceLink link, SourceTime copiedThrough, SourceTime settledThrough) {
        Optional<Offset> stored = link.findOffset(Fingerprints.hashContent(copy), streamId);
        SourceTime deletesThrough = stored.map(Offset::deletesThrough).orElse(null);
        StreamWindow window = run.window();
        // A run with a snapshot has replayed the earlier deletes, or has scanned for orphan rows.
        boolean contiguous = window != null
                && (window.hasSnapshot() || (deletesThrough != null && !deletesThrough.isBefore(window.from())));
        SourceTime resumeTime =
                settledThrough.max(stored.map(Offset::resumeTime).orElse(null));
        return putOffset(link, resumeTime, contiguous ? copiedThrough.max(deletesThrough) : deletesThrough);
    }

    private SourceLink putOffset(SourceLink link, SourceTime resumeTime, @Nullable SourceTime deletesThrough) {
        boolean scheduled = run.window() != null && run.owner().invocation() != null;
        var offset = new Offset(Fingerprints.hashContent(copy), streamId, resumeTime, deletesThrough, scheduled);
        return streamId.isEmpty() ? link : link.withOffset(offset);
    }
}
