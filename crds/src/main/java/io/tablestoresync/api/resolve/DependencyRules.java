package io.tablestoresync.api.resolve;

import io.tablestoresync.api.spec.NamePatterns;
import io.tablestoresync.api.spec.SyncJobSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The checks of {@code dependsOn} that do not require the referenced SyncJobs. */
final class DependencyRules {
    private static final String FIELD = "spec.dependsOn";
    private static final int MAX_NAME_LENGTH = 253;

    private DependencyRules() {}

    static void checkNames(@Nullable List<String> dependsOn) {
        if (dependsOn == null) {
            return;
        }
        SpecAssert.requireMaxSize(FIELD, dependsOn, SyncJobSpec.MAX_DEPENDENCIES);
        for (String name : dependsOn) {
            int length = SpecAssert.requireSet(FIELD, name).length();
            SpecAssert.require(FIELD, length <= MAX_NAME_LENGTH, "has a name longer than 253 characters");
            String expected = "the name of a SyncJob in this namespace: lower case letters, digits, - and .";
            SpecAssert.requireMatch(FIELD, name, NamePatterns.RESOURCE, expected);
        }
    }

    /** For SyncJobs only: a SyncSchedule may have the same name as a SyncJob that it depends on. */
    static void checkNoSelfReference(String name, @Nullable List<String> dependsOn) {
        SpecAssert.require(FIELD, dependsOn == null || !dependsOn.contains(name), "a SyncJob cannot depend on itself");
    }
}
