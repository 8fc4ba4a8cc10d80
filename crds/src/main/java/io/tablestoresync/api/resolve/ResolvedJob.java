package io.tablestoresync.api.resolve;

import java.util.Map;

/**
 * A validated SyncJob, or one slot of a SyncSchedule, with all defaults applied.
 *
 * @param rerun empty if unset
 * @param hash the {@link CopyHash}, which is the same for every slot; a different hash starts a new run
 * @param parameters the resolved values, sorted by name
 */
public record ResolvedJob(
        CopyConfig copy,
        RunSettings settings,
        TableRef state,
        String rerun,
        String hash,
        Map<String, String> parameters,
        boolean hasTimeExpressions) {}
