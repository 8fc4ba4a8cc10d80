package io.tablestoresync.worker.tablestore.wide;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.TableDescriptor;

/** Prevents copying an encrypted source to an unencrypted table. The service encrypts only wide tables. */
public record Encryption(CopyConfig copy, TableDescriptor source) {
    /** Uses the service's key, because a customer key belongs to the source's account and region. */
    void applyTo(OtsInternalApi.DescribeTableResponse.Builder newTable) {
        if (source.isEncrypted() || copy.sink().sharedWithEncryptedSource()) {
            newTable.clearSseDetails()
                    .getSseDetailsBuilder()
                    .setEnable(true)
                    .setKeyType(OtsInternalApi.SSEKeyType.SSE_KMS_SERVICE);
        }
    }

    /** Throws {@code UnencryptedTarget}. Encryption cannot be enabled on an existing table. */
    void checkTable(TableRef name, WideDescriptor table) {
        if (source.isEncrypted()
                && !table.isEncrypted()
                && copy.sink().writesRows()
                && !copy.allows(DataLoss.UNENCRYPTED_TARGET)) {
            throw new RunFailure(
                    Reason.UnencryptedTarget,
                    ("%s is encrypted and %s is not, so rows would be stored unencrypted. Name a new or encrypted"
                                    + " table, or accept it with target.allow: [UnencryptedTarget].")
                            .formatted(copy.source(), name));
        }
    }
}
