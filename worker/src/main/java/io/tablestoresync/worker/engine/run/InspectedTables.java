package io.tablestoresync.worker.engine.run;

import io.tablestoresync.worker.engine.connector.RowPipeline;
import io.tablestoresync.worker.engine.connector.TableAdmin;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The two tables as a starting worker finds them.
 *
 * @param target null if it does not exist
 * @param raisesRetention whether the target must be given the retention options of {@code expectedTarget}
 * @param expectedTarget the target as the run's writes will find it
 * @param streamRetention zero unless the run reads the source's stream
 */
public record InspectedTables(
        TableAdmin admin,
        @Nullable TableDescriptor target,
        boolean raisesRetention,
        TableDescriptor expectedTarget,
        RowPipeline<?> pipeline,
        Duration streamRetention) {
    public TableDescriptor source() {
        return admin.source();
    }
}
