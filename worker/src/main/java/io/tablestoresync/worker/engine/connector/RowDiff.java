package io.tablestoresync.worker.engine.connector;

import java.util.List;
import java.util.stream.Stream;

/** Rows of a page, by number, that the other table lacks or has otherwise. */
public record RowDiff(List<Integer> missing, List<Integer> different) {
    public static final RowDiff NONE = new RowDiff(List.of(), List.of());

    public RowDiff plus(RowDiff other) {
        return new RowDiff(
                Stream.concat(missing.stream(), other.missing.stream()).toList(),
                Stream.concat(different.stream(), other.different.stream()).toList());
    }

    public int[] toIndexes() {
        return Stream.concat(missing.stream(), different.stream())
                .mapToInt(row -> row)
                .sorted()
                .toArray();
    }
}
