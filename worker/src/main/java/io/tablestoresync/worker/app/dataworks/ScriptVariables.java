package io.tablestoresync.worker.app.dataworks;

import com.google.common.collect.Sets;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Substitutes {@code --param} values. A literal is inlined; a time expression becomes a manifest parameter. */
final class ScriptVariables {
    /** DataX also accepts $name. */
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{([^}$]*)}|\\$(\\w+)");

    private static final Map<String, String> SUGGESTED_VALUES = Map.of(
            "startTime", "$[yyyymmddhh24miss-70/24/60]",
            "endTime", "$[yyyymmddhh24miss-10/24/60]",
            "bizdate", "$bizdate",
            "bdp.system.bizdate", "$bizdate",
            "bdp.system.cyctime", "$cyctime");

    private final Map<String, String> values;
    private final Set<String> usedNames = new LinkedHashSet<>();
    private final Map<String, String> timeExpressions = new LinkedHashMap<>();

    ScriptVariables(Map<String, String> values) {
        this.values = values;
    }

    static boolean containsReference(String text) {
        return text.contains("${");
    }

    String substitute(String text, ScriptNode node, boolean acceptsTimeExpression) {
        return REFERENCE
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(resolveReference(match, node, acceptsTimeExpression)));
    }

    private String resolveReference(MatchResult match, ScriptNode node, boolean acceptsTimeExpression) {
        String reference = match.group();
        String braced = match.group(1);
        String name = braced != null ? braced : match.group(2);
        String value = values.get(name);
        if (value != null) {
            usedNames.add(name);
            // $$ is a literal dollar sign; any other $ starts a time expression.
            return value.replace("$$", "").contains("$") ? defineParameter(name, value) : value.replace("$$", "$");
        }
        if (braced == null && Character.isDigit(name.charAt(0))) {
            return reference; // An amount such as $5.
        }
        String example = acceptsTimeExpression ? SUGGESTED_VALUES.getOrDefault(name, "VALUE") : "VALUE";
        String escapeHint = braced == null ? ", or keep the text with --param '%s=$%s'".formatted(name, reference) : "";
        throw node.createError("%s has no value; pass the value from the task's schedule, such as --param '%s=%s'%s"
                .formatted(reference, name, example, escapeHint));
    }

    /** Adds a parameter to the manifest, and returns the reference to it. */
    String defineParameter(String preferredName, String expression) {
        String name = preferredName.replaceAll("\\W", "_");
        while (!timeExpressions.computeIfAbsent(name, unused -> expression).equals(expression)) {
            name += "_";
        }
        return "${" + name + "}";
    }

    /** The time expressions to declare in {@code spec.parameters}. */
    Map<String, String> getTimeExpressions() {
        return timeExpressions;
    }

    List<String> getUnusedNames() {
        return List.copyOf(Sets.difference(values.keySet(), usedNames));
    }
}
