package io.tablestoresync.emulator.wide;

import static io.tablestoresync.emulator.service.ServiceException.invalidParameter;
import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.TimeRange;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferCell;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The rows, columns and versions that a read requests.
 *
 * @param maxVersions 0 if the read specifies only a time range
 * @param startColumn inclusive; empty for no bound
 * @param endColumn exclusive; empty for no bound
 */
record Selection(
        Set<String> names,
        TimeRange versions,
        int maxVersions,
        String startColumn,
        String endColumn,
        ColumnCondition filter) {
    private static final int MAX_NAMES = 1024;

    static Selection of(
            List<String> names,
            TimeRange versions,
            int maxVersions,
            String startColumn,
            String endColumn,
            ByteString filter) {
        if (names.size() > MAX_NAMES) {
            throw invalidParameter(
                    "The number of columns from the request exceeds the limit, limit count: %s, column count: %s."
                            .formatted(MAX_NAMES, names.size()));
        }
        names.forEach(NameValidator::checkColumnName);

        require(
                !versions.hasEndTime() || versions.getStartTime() < versions.getEndTime(),
                "The start of the time range must be less than its end.");
        return new Selection(
                Set.copyOf(names), versions, maxVersions, startColumn, endColumn, ColumnCondition.parse(filter));
    }

    void requireVersions(String message) {
        require(maxVersions > 0 || versions.hasEndTime() || versions.hasSpecificTime(), message);
    }

    /** Returns empty if the row has no requested column, or if its selected cells fail the filter. */
    Optional<WideRow> select(WideRow row) {
        Columns selected =
                row.columns().selectNewest(maxVersions > 0 ? maxVersions : Integer.MAX_VALUE, this::includesCell);
        boolean found =
                !selected.isEmpty() || row.key().cells().stream().anyMatch(cell -> includesColumn(cell.getCellName()));
        return found ? Optional.of(new WideRow(row.key(), selected)).filter(filter::matches) : Optional.empty();
    }

    private boolean includesCell(PlainBufferCell cell) {
        String name = cell.getCellName();
        return includesColumn(name)
                && Columns.CellKey.compareNames(name, startColumn) >= 0
                && (endColumn.isEmpty() || Columns.CellKey.compareNames(name, endColumn) < 0)
                && includesVersion(cell.getCellTimestamp());
    }

    private boolean includesColumn(String column) {
        return names.isEmpty() || names.contains(column);
    }

    private boolean includesVersion(long version) {
        if (versions.hasSpecificTime()) {
            return version == versions.getSpecificTime();
        }
        return version >= versions.getStartTime() && (!versions.hasEndTime() || version < versions.getEndTime());
    }
}
