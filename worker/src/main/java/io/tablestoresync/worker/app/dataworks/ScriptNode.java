package io.tablestoresync.worker.app.dataworks;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.tablestoresync.api.spec.SyncJobSpec;
import io.tablestoresync.worker.engine.transform.NameSuggester;
import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A possibly absent JSON value of a script. Tracks which members were accessed, so that {@link #rejectUnread} can
 * ensure that no parameter is silently dropped.
 */
final class ScriptNode {
    /** The state that all nodes of a script share. */
    private record Script(ScriptFile file, ScriptVariables variables, Map<IgnoreCause, Set<String>> ignored) {}

    private final Script script;
    private final JsonPointer pointer;
    private final String path;
    private final JsonNode value;
    private final Map<String, ScriptNode> accessed = new LinkedHashMap<>();
    private boolean skipped;

    private ScriptNode(Script script, JsonPointer pointer, String path, JsonNode value) {
        this.script = script;
        this.pointer = pointer;
        this.path = path;
        this.value = value;
    }

    static ScriptNode createRoot(ScriptFile file, ScriptVariables variables) {
        Script script = new Script(file, variables, new EnumMap<>(IgnoreCause.class));
        return new ScriptNode(script, JsonPointer.empty(), "", file.parse());
    }

    ScriptNode get(String name) {
        rejectIf(isSet() && !value.isObject(), "must be a JSON object");
        return accessed.computeIfAbsent(name, unused -> createMember(name));
    }

    /** For a parameter with two documented spellings. If both are present, {@code alias} stays unread. */
    ScriptNode getEither(String name, String alias) {
        return get(!value.has(name) && value.has(alias) ? alias : name);
    }

    ScriptNode getRequired(String name) {
        ScriptNode member = get(name);
        if (!member.isSet()) {
            Set<String> unread = Sets.difference(ImmutableSet.copyOf(value.fieldNames()), accessed.keySet());
            Optional<String> similar = NameSuggester.findNearest(name, unread);
            String hint = similar.isPresent() ? "; is " + similar.get() + " a misspelling of it?" : "";
            throw member.createError("is required" + hint);
        }
        return member;
    }

    List<ScriptNode> getItems() {
        rejectIf(isSet() && !value.isArray(), "must be a list");
        rejectIf(value.size() > SyncJobSpec.MAX_FIELDS, "exceeds the limit of " + SyncJobSpec.MAX_FIELDS + " items");
        return IntStream.range(0, value.size()).mapToObj(this::getItem).toList();
    }

    /** DataX treats a blank value as absent. */
    boolean isSet() {
        return isPresent() && !(value.isTextual() && value.asText().isBlank());
    }

    boolean isPresent() {
        return !value.isMissingNode() && !value.isNull();
    }

    boolean isObject() {
        return value.isObject();
    }

    /** Returns the untrimmed text, keeping {@code ${name}} for parameters that depend on the scheduled time. */
    String getTemplate() {
        return substituteVariables(true);
    }

    String getText() {
        String text = substituteVariables(false).strip();
        if (ScriptVariables.containsReference(text)) {
            throw createError("cannot depend on the scheduled time; give its --param a fixed value");
        }
        return text;
    }

    boolean isTrue() {
        return getChoice("false", "true").equals("true");
    }

    /** Returns the element of {@code choices} that matches, ignoring case. The first is the default. */
    String getChoice(String... choices) {
        if (!isSet()) {
            return choices[0];
        }
        return Stream.of(choices)
                .filter(getText()::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> createError("must be one of " + String.join(", ", choices)));
    }

    Optional<BigDecimal> getNumber() {
        if (!isSet()) {
            return Optional.empty();
        }
        rejectIf(!getText().matches("[-+]?[0-9]{1,19}(\\.[0-9]{1,20})?([eE][-+]?[0-9]{1,2})?"), "must be a number");
        return Optional.of(new BigDecimal(getText()));
    }

    Optional<Long> getLong() {
        try {
            return getNumber().map(BigDecimal::longValueExact);
        } catch (ArithmeticException e) {
            throw createError("must be a 64-bit integer");
        }
    }

    /** Marks this node and its descendants as handled without reading them. */
    void skip() {
        skipped = true;
    }

    /** Marks the members {@code names} as handled, and records those that are present. */
    void ignore(IgnoreCause cause, String... names) {
        for (String name : names) {
            get(name).skip();
            if (get(name).isPresent()) {
                script.ignored()
                        .computeIfAbsent(cause, unused -> new LinkedHashSet<>())
                        .add(name);
            }
        }
    }

    /** Returns the names of the ignored parameters of the entire script. */
    Map<IgnoreCause, Set<String>> getIgnoredParameters() {
        return script.ignored();
    }

    void rejectUnread() {
        if (skipped) {
            return;
        }
        for (Map.Entry<String, JsonNode> member : value.properties()) {
            String name = member.getKey();
            if (!accessed.containsKey(name)) {
                String suggestion = NameSuggester.formatSuggestion(name, accessed.keySet());
                throw createMember(name).createError("is not a supported parameter" + suggestion);
            }
        }
        accessed.values().forEach(ScriptNode::rejectUnread);
    }

    ScriptException createError(String problem) {
        String location = script.file().getLocation(pointer);
        return new ScriptException(location + ": " + (path.isEmpty() ? "" : path + ": ") + problem);
    }

    void rejectIf(boolean invalid, String problem) {
        if (invalid) {
            throw createError(problem);
        }
    }

    private String substituteVariables(boolean acceptsTimeExpression) {
        rejectIf(!isPresent(), "is required");
        rejectIf(value.isContainerNode(), "must be a scalar value");
        return script.variables().substitute(value.asText(), this, acceptsTimeExpression);
    }

    private ScriptNode createMember(String name) {
        String memberPath = path.isEmpty() ? name : path + "." + name;
        return new ScriptNode(script, pointer.appendProperty(name), memberPath, value.path(name));
    }

    private ScriptNode getItem(int index) {
        ScriptNode item =
                new ScriptNode(script, pointer.appendIndex(index), path + "[" + index + "]", value.get(index));
        return accessed.computeIfAbsent("[" + index + "]", unused -> item);
    }
}
