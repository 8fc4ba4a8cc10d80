package io.tablestoresync.worker.engine.transform;

import io.tablestoresync.api.resolve.TransformConfig;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.engine.connector.RunFailure;
import java.util.Optional;

/** Detects a field list that matches nothing, such as one of only tags or optional items. */
public final class FieldNames {
    private FieldNames() {}

    /** For a completed snapshot. Without a filter, only a field list that matches nothing excludes every row. */
    public static Optional<RunFailure> checkAnyFieldKept(TransformConfig config, RowCounts rows) {
        if (config.filter() == null && config.dropUnlisted() && rows.read() > 0 && rows.filtered() == rows.read()) {
            return Optional.of(new RunFailure(
                    Reason.UnknownField,
                    ("None of the %d rows had a field that unlistedFields: Drop keeps, so nothing was copied. Check"
                                    + " the spelling; names are case-sensitive. If an empty result is valid, add a source.filter"
                                    + " such as \"load\" in fields.")
                            .formatted(rows.read())));
        }
        return Optional.empty();
    }
}
