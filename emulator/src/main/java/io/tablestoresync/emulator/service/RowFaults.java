package io.tablestoresync.emulator.service;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows of a batch, by index, that a fault fails or silently drops. */
public record RowFaults(Map<Integer, String> errorCodeByIndex, Set<Integer> droppedIndexes) {
    public static final RowFaults NONE = new RowFaults(Map.of(), Set.of());

    public OtsInternalApi.@Nullable Error getError(int index) {
        String code = errorCodeByIndex.isEmpty() ? null : errorCodeByIndex.get(index);
        return code == null ? null : ServiceException.buildError(code, "Injected row failure.");
    }

    public boolean isDropped(int index) {
        return !droppedIndexes.isEmpty() && droppedIndexes.contains(index);
    }
}
