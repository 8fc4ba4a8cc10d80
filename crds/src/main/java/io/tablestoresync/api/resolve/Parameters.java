package io.tablestoresync.api.resolve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableSortedMap;
import io.tablestoresync.api.spec.NamePatterns;
import io.tablestoresync.api.spec.SyncJobSpec;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The unevaluated parameters of a spec, and the time zone in which they are evaluated. */
record Parameters(
        SortedMap<String, String> templates, @Nullable ZoneId zone) {

    private static final String FIELD = "spec.parameters";
    private static final Set<String> RESERVED = Set.of("table", "instance", "dataSource");

    /** The resolved values are reported in the pod's termination message, which is limited to 4,096 bytes. */
    private static final int MAX_RESOLVED_BYTES = 768;

    static Parameters of(SyncJobSpec spec) {
        ZoneId zone = spec.timeZone() == null ? null : TimeParser.parseZone("spec.timeZone", spec.timeZone());
        Map<String, String> templates = requireNonNullElse(spec.parameters(), Map.of());
        SpecAssert.require(
                FIELD, templates.size() <= SyncJobSpec.MAX_PARAMETERS, "has more than " + SyncJobSpec.MAX_PARAMETERS);
        templates.forEach((name, value) -> {
            String field = FIELD + "." + name;
            String expected = "a name: up to 32 letters, digits and _, with no leading digit";
            SpecAssert.requireMatch(FIELD, name, NamePatterns.PARAMETER, expected);
            SpecAssert.require(field, !RESERVED.contains(name), "this name is reserved for the source's " + name);
            SpecAssert.require(
                    field,
                    SpecAssert.requireSet(field, value).matches("[^\\p{Cntrl}\"\\\\]{0,128}"),
                    "must be up to 128 characters, with no double quote, backslash or control character");
            boolean canEvaluate = zone != null || !TimeExpressions.containsExpression(value);
            SpecAssert.require(field, canEvaluate, "a time expression needs spec.timeZone, such as Asia/Shanghai");
        });
        return new Parameters(ImmutableSortedMap.copyOf(templates), zone);
    }

    boolean hasTimeExpressions() {
        return templates.keySet().stream().anyMatch(this::hasTimeExpression);
    }

    boolean hasTimeExpression(String name) {
        return TimeExpressions.containsExpression(templates.getOrDefault(name, ""));
    }

    SortedMap<String, String> evaluateAt(Instant scheduledTime) {
        ZonedDateTime time = scheduledTime.atZone(requireNonNullElse(zone, ZoneOffset.UTC));
        SortedMap<String, String> values = new TreeMap<>();
        templates.forEach((name, value) -> values.put(name, TimeExpressions.evaluate(FIELD + "." + name, value, time)));
        int byteCount = values.entrySet().stream()
                .mapToInt(entry -> (entry.getKey() + entry.getValue()).getBytes(UTF_8).length)
                .sum();
        SpecAssert.require(
                FIELD,
                byteCount <= MAX_RESOLVED_BYTES,
                "names and values total " + byteCount + " bytes; the maximum is " + MAX_RESOLVED_BYTES);
        return Collections.unmodifiableSortedMap(values);
    }
}
