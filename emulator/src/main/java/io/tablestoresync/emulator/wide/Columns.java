package io.tablestoresync.emulator.wide;

import com.alicloud.openservices.tablestore.core.protocol.PlainBufferCell;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferConsts;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The cells of a wide row, sorted by name and then by descending version. */
public record Columns(List<PlainBufferCell> cells) {
    static final Columns NONE = new Columns(List.of());

    /** The sort key of a cell within its row. */
    record CellKey(String name, long version) implements Comparable<CellKey> {
        /** Compares in UTF-8 byte order, which differs from {@link String#compareTo}. */
        static int compareNames(String a, String b) {
            for (int i = 0; i < a.length() && i < b.length(); i++) {
                if (a.charAt(i) != b.charAt(i)) {
                    return Integer.compare(a.codePointAt(i), b.codePointAt(i));
                }
            }
            return Integer.compare(a.length(), b.length());
        }

        static CellKey of(PlainBufferCell cell) {
            return new CellKey(cell.getCellName(), cell.getCellTimestamp());
        }

        @Override
        public int compareTo(CellKey other) {
            int byName = compareNames(name, other.name);
            return byName != 0 ? byName : Long.compare(other.version, version);
        }
    }

    /** Returns a copy with {@code edits} (versioned puts and deletes) applied in order. */
    Columns applyEdits(List<PlainBufferCell> edits) {
        NavigableMap<CellKey, PlainBufferCell> result = new TreeMap<>();
        cells.forEach(cell -> result.put(CellKey.of(cell), cell));
        for (PlainBufferCell edit : edits) {
            if (!edit.hasCellType()) {
                result.put(CellKey.of(edit), edit);
            } else if (edit.getCellType() == PlainBufferConsts.DELETE_ONE_VERSION) {
                result.remove(CellKey.of(edit));
            } else {
                String name = edit.getCellName();
                result.subMap(new CellKey(name, Long.MAX_VALUE), new CellKey(name, Long.MIN_VALUE))
                        .clear();
            }
        }
        return new Columns(List.copyOf(result.values()));
    }

    /** Returns the newest {@code maxVersions} cells of each column that match {@code filter}. */
    Columns selectNewest(int maxVersions, Predicate<PlainBufferCell> filter) {
        List<PlainBufferCell> selected = new ArrayList<>(cells.size());
        String column = "";
        int versionCount = 0;
        for (PlainBufferCell cell : cells) {
            if (!cell.getCellName().equals(column)) {
                column = cell.getCellName();
                versionCount = 0;
            }
            if (versionCount < maxVersions && filter.test(cell)) {
                versionCount++;
                selected.add(cell);
            }
        }
        return selected.size() == cells.size() ? this : new Columns(selected);
    }

    boolean isEmpty() {
        return cells.isEmpty();
    }

    /** Returns a column's values, newest first. */
    List<ColumnValue> getValues(String name) {
        return cells.stream()
                .filter(cell -> cell.getCellName().equals(name))
                .map(PlainBufferCell::getCellValue)
                .toList();
    }
}
