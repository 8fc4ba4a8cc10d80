package io.tablestoresync.emulator.stream;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;

/** The inclusive range of partition sort keys that a shard owns. */
public record KeyRange(long first, long last) {
    public static KeyRange ofPartition(int index, int partitionCount) {
        long width = Long.MAX_VALUE / partitionCount;
        return new KeyRange(index * width, index == partitionCount - 1 ? Long.MAX_VALUE : (index + 1) * width - 1);
    }

    public boolean contains(long sortKey) {
        return sortKey >= first && sortKey <= last;
    }

    List<KeyRange> splitInHalf() {
        checkArgument(first < last, "the shard's key range is too small to split");
        long middle = first + (last - first) / 2;
        return List.of(new KeyRange(first, middle), new KeyRange(middle + 1, last));
    }

    KeyRange merge(KeyRange other) {
        checkArgument(first - 1 == other.last || other.first - 1 == last, "only adjacent shards can be merged");
        return new KeyRange(Math.min(first, other.first), Math.max(last, other.last));
    }
}
