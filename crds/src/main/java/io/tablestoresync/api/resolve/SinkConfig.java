package io.tablestoresync.api.resolve;

import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.spec.WriteMode;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The write options of a run.
 *
 * @param timeToLiveSeconds of a table that the run creates, -1 for no expiry; null, like {@code maxVersions}, to use
 *     the source's
 * @param shared whether the job may write other source tables to the same target
 * @param sharedWithEncryptedSource whether an encrypted table of the job writes to the same target or change log
 * @param writesRows false for Verify without repair
 */
public record SinkConfig(
        WriteMode mode,
        boolean createIfMissing,
        @Nullable Integer timeToLiveSeconds,
        @Nullable Integer maxVersions,
        Set<DataLoss> allow,
        @Nullable TableRef changeLog,
        boolean shared,
        boolean sharedWithEncryptedSource,
        boolean writesRows) {}
