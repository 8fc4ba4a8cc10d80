package io.tablestoresync.emulator.timeseries;

import static io.tablestoresync.emulator.service.ServiceException.require;

import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import io.tablestoresync.emulator.point.Series;
import io.tablestoresync.emulator.service.Table;
import io.tablestoresync.emulator.stream.KeyRange;
import java.nio.ByteBuffer;

/** An inclusive range of series sort keys, and the measurement to read; empty selects all measurements. */
record Split(long first, long last, String measurement) {
    static final Split WHOLE_TABLE = new Split(0, Long.MAX_VALUE, "");

    private static final int FIXED_BYTES = 3 * Long.BYTES;

    static Split ofPartition(int index, int partitionCount, String measurement) {
        KeyRange keys = KeyRange.ofPartition(index, partitionCount);
        return new Split(keys.first(), keys.last(), measurement);
    }

    static Split decode(ByteString info, Table table) {
        ByteBuffer bytes = info.asReadOnlyByteBuffer();
        long createdMicros = table.getIdentity().createdMicros();
        require(info.size() >= FIXED_BYTES && bytes.getLong() == createdMicros, "Invalid split info.");
        return new Split(
                bytes.getLong(), bytes.getLong(), info.substring(FIXED_BYTES).toStringUtf8());
    }

    ByteString encode(Table table) {
        ByteBuffer fixed = ByteBuffer.allocate(FIXED_BYTES)
                .putLong(table.getIdentity().createdMicros())
                .putLong(first)
                .putLong(last);
        return ByteString.copyFrom(fixed.flip()).concat(ByteString.copyFromUtf8(measurement));
    }

    boolean includes(Series series) {
        return measurement.isEmpty() || measurement.equals(series.getMeasurement());
    }
}
