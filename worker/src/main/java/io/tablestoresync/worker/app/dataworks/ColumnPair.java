package io.tablestoresync.worker.app.dataworks;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A reader column and the writer column at the same index. */
record ColumnPair(ScriptColumn from, ScriptColumn to) {

    /** Also adds comments to the spec about likely mistakes and behaviour differences. */
    static List<ColumnPair> pairByPosition(
            ImportContext context, List<ScriptColumn> readerColumns, List<ScriptColumn> writerColumns) {
        ScriptSections sections = context.sections();
        YamlBuilder spec = context.spec();
        if (readerColumns.size() != writerColumns.size()) {
            ScriptNode sequence = sections.reader().get("isExportSequenceInfo");
            if (sections.stream() && sequence.isTrue() && readerColumns.size() + 1 == writerColumns.size()) {
                throw sequence.createError(
                        "the sequence info cannot be written to a target column; disable it, remove the"
                                + " writer's last column, and set target.changeLog for an ordered change log");
            }
            String problem = "the writer has %d columns and the reader %d, but they are matched by position"
                    .formatted(writerColumns.size(), readerColumns.size());
            throw sections.writer().get("column").createError(problem);
        }
        List<ColumnPair> pairs = Streams.zip(readerColumns.stream(), writerColumns.stream(), ColumnPair::new)
                .toList();
        Set<String> unchangedNames = pairs.stream()
                .filter(pair -> pair.from.name().equals(pair.to.name()))
                .map(pair -> pair.from.name())
                .collect(Collectors.toSet());
        Set<String> names = writerColumns.stream().map(ScriptColumn::name).collect(Collectors.toSet());
        List<String> crossed = pairs.stream()
                .filter(pair -> names.contains(pair.from.name()) && !unchangedNames.contains(pair.from.name()))
                .map(pair -> pair.from.name() + " to " + pair.to.name())
                .toList();
        if (!crossed.isEmpty()) {
            spec.addComment("Review: the script's column lists are in different orders, so it writes %s."
                    .formatted(String.join(", ", crossed)));
        }
        pairs.stream()
                .filter(pair -> sections.stream() && pair.from.constant() != null)
                .forEach(pair ->
                        spec.addComment("Review: DataX's stream reader does not support constants, and leaves %s empty."
                                .formatted(pair.to.name())));
        return pairs;
    }
}
