package io.tablestoresync.operator.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.operator.fixture.Fixtures;
import io.tablestoresync.operator.status.ReconcileException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SpecValidatorTest {
    private final SpecValidator validator = new SpecValidator(Fixtures.SETTINGS);

    @Test
    void cachesValidationResult() {
        assertThat(validator.validateRun(buildRequest(""))).isSameAs(validator.validateRun(buildRequest("")));
        assertThat(catchThrowable(() -> validator.validateRun(buildRequest("timeZone: Mars"))))
                .isInstanceOf(ReconcileException.class)
                .isSameAs(catchThrowable(() -> validator.validateRun(buildRequest("timeZone: Mars"))));
    }

    @Test
    void allowsListedOrUnprefixedMetadataKeys() {
        assertThat(validator.validateRun(buildRequest("pod: {labels: {team: a, app.kubernetes.io/part-of: b}}")))
                .isNotNull();
        assertThat(catchThrowable(() ->
                        validator.validateRun(buildRequest("pod: {labels: {app.kubernetes.io.example/role: a}}"))))
                .hasMessageContaining("allowedPodMetadata");
    }

    private static RunRequest buildRequest(String overlay) {
        return new RunRequest(
                Fixtures.NAMESPACE,
                "cpu",
                "uid",
                1,
                Fixtures.createSyncJob("cpu", overlay).getSpec(),
                Map.of(
                        "from",
                        Fixtures.createDataSource("from", "").getSpec(),
                        "to",
                        Fixtures.createDataSource("to", "").getSpec()),
                null);
    }
}
