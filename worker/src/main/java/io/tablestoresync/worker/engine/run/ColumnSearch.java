package io.tablestoresync.worker.engine.run;

import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.api.spec.FieldMapping;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.Connector;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.transform.ColumnReference;
import io.tablestoresync.worker.engine.transform.MaskCheck;
import io.tablestoresync.worker.engine.transform.NameSuggester;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the source tables round-robin until every column that the spec references has been found in one of them. */
final class ColumnSearch {
    private static final Logger LOG = LoggerFactory.getLogger(ColumnSearch.class);
    private static final int READS_PER_LOG_LINE = 200;

    /** A wide table can have any number of column names. */
    private static final int MAX_SUGGESTION_CANDIDATES = 10_000;

    private record TableSearch(ColumnScan scan, Set<ColumnReference> references, MaskCheck maskCheck) {}

    private final List<TableSearch> tables = new ArrayList<>();
    private final Set<ColumnReference> missing = new LinkedHashSet<>();
    private final Map<String, Column> columnsByName = new LinkedHashMap<>();

    ColumnSearch(
            List<FieldMapping> items, List<CopyConfig> copies, Connector connector, CancellationToken cancellation) {
        for (CopyConfig copy : copies) {
            Set<ColumnReference> references = ColumnReference.listReferences(items, copy);
            missing.addAll(references);
            // A column that exists only outside the time range or key range is not misspelt.
            ColumnScan scan = new ColumnScan(
                    copy, List.of(copy.selection(), copy.selection().withoutRanges()), connector, cancellation);
            tables.add(new TableSearch(scan, references, new MaskCheck(copy.transform())));
        }
    }

    /** Throws {@code UnknownField}, or the error of an unreadable table that might have a missing column. */
    void checkColumns() {
        Deque<TableSearch> queue = new ArrayDeque<>(tables);
        long readCount = 0;
        while (!queue.isEmpty()) {
            TableSearch table = queue.remove();
            if (needsRead(table)) {
                checkPage(table, table.scan().readNext());
                queue.add(table);
                if (++readCount % READS_PER_LOG_LINE == 0 && !missing.isEmpty()) {
                    String name = missing.iterator().next().getDisplayName();
                    LOG.info("Searching the source for {}: not found in {} rows so far.", name, countRows(tables));
                }
            }
        }
        if (!missing.isEmpty()) {
            throw createFailure(missing.iterator().next());
        }
    }

    /** {@link MaskCheck} gets one page here. During the run it applies to every row. */
    private boolean needsRead(TableSearch table) {
        return table.scan().hasNext()
                && (!Collections.disjoint(missing, table.references())
                        || (table.maskCheck().hasItems() && table.scan().getRowCount() == 0));
    }

    private void checkPage(TableSearch table, Set<Column> columns) {
        table.maskCheck().findUnmaskedColumn(columns).ifPresent(problem -> {
            TableRef source = table.scan().getCopy().source();
            throw new RunFailure(Reason.UnknownField, "%s: in fields, %s.".formatted(source, problem));
        });
        missing.removeIf(reference ->
                table.references().contains(reference) && columns.stream().anyMatch(reference::matches));
        if (columnsByName.size() < MAX_SUGGESTION_CANDIDATES) {
            columns.forEach(column -> columnsByName.putIfAbsent(column.name(), column));
        }
    }

    private RuntimeException createFailure(ColumnReference reference) {
        List<TableSearch> searched = tables.stream()
                .filter(table -> table.references().contains(reference))
                .toList();
        Optional<RuntimeException> error = searched.stream()
                .flatMap(table -> table.scan().getError().stream())
                .findFirst();
        if (error.isPresent()) {
            return error.get();
        }
        String source = searched.size() == 1
                ? searched.get(0).scan().getCopy().source().toString()
                : "the selection of " + searched.size() + " tables";
        long rowCount = countRows(searched);
        String problem = rowCount == 0
                ? "but %s has no rows to confirm that name. Start the job once a row has it.".formatted(source)
                : "which none of the %d rows of %s has%s".formatted(rowCount, source, suggestColumn(reference));
        return new RunFailure(
                Reason.UnknownField,
                "%s names %s, %s If it may be absent from every row, %s."
                        .formatted(reference.path(), reference.getDisplayName(), problem, reference.getOptOutAdvice()));
    }

    private String suggestColumn(ColumnReference reference) {
        return NameSuggester.findNearest(reference.name(), columnsByName.keySet())
                .map(columnsByName::get)
                .filter(column -> !reference.matches(column))
                .map(column -> "; did you mean " + column + "?")
                .orElse(". Letter case matters.");
    }

    private static long countRows(List<TableSearch> searched) {
        return searched.stream().mapToLong(table -> table.scan().getRowCount()).sum();
    }
}
