package io.tablestoresync.api.spec;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A kind of data loss that is rejected unless {@code target.allow} lists it. */
public enum DataLoss {
    @JsonProperty("KeyCollisions")
    KEY_COLLISIONS,
    @JsonProperty("ShorterRetention")
    SHORTER_RETENTION,
    @JsonProperty("PartialReplace")
    PARTIAL_REPLACE,
    @JsonProperty("NewVersions")
    NEW_VERSIONS,
    @JsonProperty("OverwritePrimary")
    OVERWRITE_PRIMARY,
    @JsonProperty("WritesAfterStop")
    WRITES_AFTER_STOP,
    @JsonProperty("ExtraRows")
    EXTRA_ROWS,
    @JsonProperty("RowDeletes")
    ROW_DELETES,
    @JsonProperty("UnencryptedTarget")
    UNENCRYPTED_TARGET
}
