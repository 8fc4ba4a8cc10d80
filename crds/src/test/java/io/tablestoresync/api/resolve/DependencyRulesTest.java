package io.tablestoresync.api.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DependencyRulesTest {
    @ParameterizedTest
    @ValueSource(strings = {"[Load]", "[other/load]", "['']", "[null]", "['load, index']"})
    void rejectsInvalidName(String names) {
        assertThatThrownBy(() -> Resolver.check(Specs.parseSyncJob("dependsOn: " + names)))
                .hasMessageStartingWith("spec.dependsOn:");
        assertThatThrownBy(() -> Resolver.check(Specs.parseSyncSchedule("dependsOn: " + names)))
                .hasMessageStartingWith("spec.dependsOn:");
    }

    @Test
    void allowsOwnNameOnlyInSchedule() {
        assertThatThrownBy(() -> Resolver.resolve(Specs.createJobRequest("dependsOn: [load, cpu]")))
                .hasMessageContaining("cannot depend on itself");
        assertThat(Resolver.resolve(Specs.createScheduleRequest("dependsOn: [cpu]"))
                        .hash())
                .isEqualTo(Resolver.resolve(Specs.createScheduleRequest("")).hash());
    }

    @Test
    void excludesDependsOnAndSkipFromHash() {
        assertThat(Resolver.resolve(Specs.createJobRequest("dependsOn: [load], skip: true"))
                        .hash())
                .isEqualTo(Resolver.resolve(Specs.createJobRequest("")).hash());
    }
}
