package io.tablestoresync.api.pod;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import io.tablestoresync.api.status.TableStatus;
import java.util.ArrayList;
import java.util.List;

/** Removes the least important detail from a report. The report's tables are sorted by importance. */
final class ReportTruncator {
    private static final int TRUNCATED_MESSAGE_LENGTH = 700;

    /** The first tables keep their detail while any other table is listed. */
    private static final int DETAILED_TABLE_COUNT = 3;

    private ReportTruncator() {}

    static boolean canTruncate(Report report) {
        return (report.tables() != null && !report.tables().isEmpty())
                || report.message().length() / 2 >= "...".length();
    }

    static Report truncateOnce(Report report) {
        if (report.message().length() > TRUNCATED_MESSAGE_LENGTH) {
            return truncateMessage(TRUNCATED_MESSAGE_LENGTH, report);
        }
        List<TableStatus> tables = new ArrayList<>(requireNonNullElse(report.tables(), List.of()));
        if (tables.isEmpty()) {
            return truncateMessage(report.message().length() / 2, report);
        }
        if (!truncateLastTable(tables, tables.size() > DETAILED_TABLE_COUNT ? DETAILED_TABLE_COUNT : 0)) {
            tables.remove(tables.size() - 1);
        }
        return report.withMessageAndTables(report.message(), tables);
    }

    private static boolean truncateLastTable(List<TableStatus> tables, int fromIndex) {
        for (int index = tables.size() - 1; index >= fromIndex; index--) {
            TableStatus truncated = tables.get(index).truncateDetail();
            if (!truncated.equals(tables.set(index, truncated))) {
                return true;
            }
        }
        return false;
    }

    private static Report truncateMessage(int length, Report report) {
        return report.withMessageAndTables(Ascii.truncate(report.message(), length, "..."), report.tables());
    }
}
