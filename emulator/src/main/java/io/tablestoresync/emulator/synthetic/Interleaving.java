package io.tablestoresync.emulator.synthetic;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Orders the points of a range of generated series like live traffic: all first points, then all second points. */
final class Interleaving {
    record Slot(long seriesIndex, long pointIndex) {}

    /** Adjacent series with the same point count. */
    private record Run(long firstIndex, long seriesCount, long pointCount) {}

    /** A range of points during which the set of written series is constant. */
    private record Phase(long firstSlot, long firstPoint, long seriesCount, List<Run> runs) {
        Slot getSlot(long number) {
            long column = (number - firstSlot) % seriesCount;
            int run = 0;
            while (column >= runs.get(run).seriesCount()) {
                column -= runs.get(run).seriesCount();
                run++;
            }
            return new Slot(runs.get(run).firstIndex() + column, firstPoint + (number - firstSlot) / seriesCount);
        }
    }

    private final List<Phase> phases = new ArrayList<>();
    private final long size;

    /** Covers the series indexes {@code [firstIndex, endIndex)}. */
    Interleaving(GeneratedSource source, long firstIndex, long endIndex) {
        List<Run> runs = buildRuns(source, firstIndex, endIndex);
        long slotCount = 0;
        long point = 0;
        for (long length : new TreeSet<>(Lists.transform(runs, Run::pointCount))) {
            List<Run> active =
                    runs.stream().filter(run -> run.pointCount() >= length).toList();
            long seriesCount = active.stream().mapToLong(Run::seriesCount).sum();
            phases.add(new Phase(slotCount, point, seriesCount, active));
            slotCount += seriesCount * (length - point);
            point = length;
        }
        size = slotCount;
    }

    long size() {
        return size;
    }

    Slot getSlot(long number) {
        int phase = phases.size() - 1;
        while (phases.get(phase).firstSlot() > number) {
            phase--;
        }
        return phases.get(phase).getSlot(number);
    }

    private static List<Run> buildRuns(GeneratedSource source, long firstIndex, long endIndex) {
        NavigableSet<Long> ends = new TreeSet<>(List.of(endIndex));
        source.getIrregularIndexes().forEach(index -> ends.addAll(List.of(index, index + 1)));
        List<Run> runs = new ArrayList<>();
        long start = firstIndex;
        for (long end : ends.subSet(firstIndex, false, endIndex, true)) {
            runs.add(new Run(start, end - start, source.getPointCountAt(start)));
            start = end;
        }
        return runs;
    }
}
