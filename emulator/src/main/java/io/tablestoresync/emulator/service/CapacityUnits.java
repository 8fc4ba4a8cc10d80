package io.tablestoresync.emulator.service;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.ConsumedCapacity;

/** The capacity units that a response reports: one per 4 KB, rounded up. */
public final class CapacityUnits {
    public static final OtsInternalApi.CapacityUnit NONE = of(0, 0).getCapacityUnit();

    private static final int BYTES_PER_UNIT = 4 << 10;

    private CapacityUnits() {}

    public static ConsumedCapacity ofRead(long bytes) {
        return of(toUnits(bytes), 0);
    }

    public static ConsumedCapacity ofWrite(long bytes) {
        return of(0, toUnits(bytes));
    }

    private static int toUnits(long bytes) {
        return (int) Math.max(1, (bytes + BYTES_PER_UNIT - 1) / BYTES_PER_UNIT);
    }

    private static ConsumedCapacity of(int read, int write) {
        var units = OtsInternalApi.CapacityUnit.newBuilder().setRead(read).setWrite(write);
        return ConsumedCapacity.newBuilder().setCapacityUnit(units).build();
    }
}
