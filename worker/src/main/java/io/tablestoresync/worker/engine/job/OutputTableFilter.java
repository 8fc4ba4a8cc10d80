package io.tablestoresync.worker.engine.job;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import io.tablestoresync.api.resolve.TableNames;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Identifies the tables of the source instance that the job itself writes, so that it does not copy its copies. */
record OutputTableFilter(TableNames names, TableNames namesAtOtherTime) {
    private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');

    /** Patterns for the outputs of {@code tables}. One that is its own target is omitted, and rejected elsewhere. */
    Set<String> listOutputs(Collection<String> tables) {
        Set<String> outputs = new TreeSet<>();
        for (String table : tables) {
            if (!names.getTargetName(table).equals(table)) {
                outputs.add(toPattern(names.getTargetName(table), namesAtOtherTime.getTargetName(table)));
            }
            String changeLog = names.getChangeLogName(table);
            if (changeLog != null) {
                outputs.add(toPattern(changeLog, requireNonNull(namesAtOtherTime.getChangeLogName(table))));
            }
        }
        return outputs;
    }

    static boolean matches(Set<String> outputs, String table) {
        return outputs.contains(table) || outputs.contains(maskDigits(table));
    }

    /** Those {@code outputs} that match one of {@code tables}. The others need not be stored. */
    static Set<String> retainMatching(Set<String> outputs, Collection<String> tables) {
        return tables.stream()
                .flatMap(table -> Stream.of(table, maskDigits(table)))
                .filter(outputs::contains)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static String toPattern(String name, String nameAtOtherTime) {
        return name.equals(nameAtOtherTime) ? name : maskDigits(name);
    }

    private static String maskDigits(String name) {
        return DIGITS.replaceFrom(name, '#');
    }
}
