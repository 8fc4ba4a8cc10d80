package io.tablestoresync.api.resolve;

import io.tablestoresync.api.spec.PodSettings;
import org.jspecify.annotations.Nullable;

/** Validates the CPU and memory quantities of {@code spec.pod.resources}. */
final class PodResourceRules {
    private static final String QUANTITY = "[0-9]{1,15}(\\.[0-9]{1,9})?(m|k|Ki|[MGT]i?)?";
    private static final String EXPECTED = "a quantity; use a value such as 2, 500m or 512Mi";

    private PodResourceRules() {}

    static void check(@Nullable PodSettings pod) {
        if (pod != null && pod.resources() != null) {
            check("spec.pod.resources.requests", pod.resources().requests());
            check("spec.pod.resources.limits", pod.resources().limits());
        }
    }

    private static void check(String field, PodSettings.@Nullable Quantities amounts) {
        if (amounts != null) {
            SpecAssert.requireMatch(field + ".cpu", amounts.cpu(), QUANTITY, EXPECTED);
            SpecAssert.requireMatch(field + ".memory", amounts.memory(), QUANTITY, EXPECTED);
        }
    }
}
