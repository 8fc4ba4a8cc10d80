package io.tablestoresync.emulator.synthetic;

import io.tablestoresync.emulator.stream.ChangeStream;
import io.tablestoresync.emulator.stream.KeyRange;
import io.tablestoresync.emulator.stream.StreamChange;
import java.time.Duration;
import java.util.AbstractList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/** The rows of a generated table that belong to one shard, as stream records that are computed on read. */
record Backlog(long size, LongFunction<StreamChange> changeAt) {
    /** Appends each shard's backlog to {@code stream}, as one write per second of {@code window}. */
    static void appendAll(ChangeStream stream, BacklogWindow window, Function<KeyRange, Backlog> backlogFactory) {
        Map<KeyRange, Backlog> shards = new HashMap<>();
        long seconds = Duration.between(window.from(), window.to()).toSeconds();
        LongStream.range(0, seconds)
                .forEach(second -> stream.append(
                        keys -> shards.computeIfAbsent(keys, backlogFactory).getSlice(second, seconds),
                        TimeUnit.SECONDS.toMicros(window.from().getEpochSecond() + second)));
    }

    private List<StreamChange> getSlice(long index, long sliceCount) {
        long first = size * index / sliceCount;
        int length = Math.toIntExact(size * (index + 1) / sliceCount - first);
        return new AbstractList<>() {
            @Override
            public StreamChange get(int row) {
                return changeAt.apply(first + row);
            }

            @Override
            public int size() {
                return length;
            }
        };
    }
}
