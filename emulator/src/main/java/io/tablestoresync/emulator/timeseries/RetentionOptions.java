package io.tablestoresync.emulator.timeseries;

import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import java.util.concurrent.TimeUnit;

/** The mutable options of a time series table. */
record RetentionOptions(int dataTtlSeconds, int metaTtlSeconds, boolean allowsAttributes) {
    private static final int NO_TTL = -1;

    static final RetentionOptions DEFAULT = new RetentionOptions(NO_TTL, NO_TTL, true);

    RetentionOptions {
        require(
                dataTtlSeconds == NO_TTL || dataTtlSeconds >= 86_400,
                "The time to live must be -1 or at least 86400 seconds.");
        if (metaTtlSeconds != NO_TTL) {
            require(metaTtlSeconds >= 604_800, "The meta time to live must be -1 or at least 604800 seconds.");
            require(
                    dataTtlSeconds != NO_TTL && dataTtlSeconds <= metaTtlSeconds,
                    "The meta must not expire before the data.");
            require(!allowsAttributes, "Updating attributes must be disallowed when the meta expires.");
        }
    }

    RetentionOptions with(Timeseries.TimeseriesTableOptions data, Timeseries.TimeseriesMetaOptions meta) {
        return new RetentionOptions(
                data.hasTimeToLive() ? data.getTimeToLive() : dataTtlSeconds,
                meta.hasMetaTimeToLive() ? meta.getMetaTimeToLive() : metaTtlSeconds,
                meta.hasAllowUpdateAttributes() ? meta.getAllowUpdateAttributes() : allowsAttributes);
    }

    long getOldestPointMicros(long nowMicros) {
        return computeOldestMicros(dataTtlSeconds, nowMicros);
    }

    long getOldestMetaMicros(long nowMicros) {
        return computeOldestMicros(metaTtlSeconds, nowMicros);
    }

    private static long computeOldestMicros(int ttlSeconds, long nowMicros) {
        return ttlSeconds == NO_TTL ? 0 : nowMicros - TimeUnit.SECONDS.toMicros(ttlSeconds);
    }
}
