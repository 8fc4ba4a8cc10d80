package io.tablestoresync.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.luaj.vm2.LuaError;

/** Tests the Lua scripts of config/argocd on resources captured from a cluster. */
class ArgoCdTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DataSource/new                            | Progressing
            DataSource/Pending/Probing                | Progressing
            DataSource/Pending/EndpointNotAllowed     | Degraded
            DataSource/Succeeded/Connected            | Healthy
            DataSource/Failed/AuthenticationFailed    | Degraded
            SyncJob/new                               | Progressing
            SyncJob/edited/Succeeded                  | Progressing
            SyncJob/Pending/SecretNotFound            | Progressing
            SyncJob/Pending/WaitingForDependency      | Progressing
            SyncJob/Pending/DependencyFailed          | Degraded
            SyncJob/Pending/InvalidSpec               | Degraded
            SyncJob/Running/Copying                   | Progressing
            SyncJob/Running/CaughtUp                  | Healthy
            SyncJob/Running/TableFailed               | Degraded
            SyncJob/Suspended/Suspended               | Suspended
            SyncJob/Succeeded/Completed               | Healthy
            SyncJob/Skipped/Skipped                   | Healthy
            SyncJob/Planned/Planned                   | Healthy
            SyncJob/Failed/TableNotFound              | Degraded
            SyncSchedule/Pending/WaitingForDependency | Progressing
            SyncSchedule/Pending/Scheduled            | Healthy
            SyncSchedule/Running/Copying              | Healthy
            SyncSchedule/Suspended/Suspended          | Healthy
            SyncSchedule/Succeeded/Completed          | Healthy
            SyncSchedule/Failed/TableNotFound         | Degraded
            """)
    void mapsStateToHealth(String state, String expected) {
        assertThat(ArgoCd.evaluateHealth(getCaptured(state)).path("status").asText())
                .isEqualTo(expected);
    }

    @Test
    void reportsCauseAndRetentionWarning() {
        JsonNode job = getCaptured("SyncJob/Running/CaughtUp");
        String cause = "CaughtUp: " + job.at("/status/message").asText();
        assertThat(ArgoCd.evaluateHealth(job).path("message").asText()).isEqualTo(cause);

        job.withArray(JsonPointer.compile("/status/conditions"))
                .addObject()
                .put("type", "RetentionLow")
                .put("status", "True")
                .put("message", "Hurry.");
        assertThat(ArgoCd.evaluateHealth(job).path("message").asText()).isEqualTo(cause + " Hurry.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SyncJob/new                               | suspend
            SyncJob/Running/Copying                   | suspend
            SyncJob/Suspended/Suspended               | resume
            SyncJob/Succeeded/Completed               | rerun
            SyncJob/Failed/TableNotFound              | rerun
            SyncJob/Skipped/Skipped                   |
            SyncSchedule/Pending/WaitingForDependency | suspend
            SyncSchedule/Succeeded/Completed          | run-now suspend
            SyncSchedule/Suspended/Suspended          | resume run-now
            SyncSchedule/Failed/TableNotFound         | rerun run-now suspend
            """)
    void enablesActionsByState(String state, String expected) {
        assertThat(String.join(" ", ArgoCd.getEnabledActions(getCaptured(state))))
                .isEqualTo(Objects.toString(expected, ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            argocd-controller | {f:spec: {f:template: {f:rerun: {}}}} | run-now suspend
            argocd-controller | {f:spec: {f:suspend: {}, f:template: {}}} | rerun run-now
            argocd-server     | {f:spec: {f:suspend: {}, f:template: {f:rerun: {}}}} | rerun run-now suspend
            """)
    void disablesActionForFieldManagedByGit(String manager, String fields, String expected) {
        JsonNode schedule = getCaptured("SyncSchedule/Failed/TableNotFound");
        schedule.withArray(JsonPointer.compile("/metadata/managedFields"))
                .addObject()
                .put("manager", manager)
                .set(
                        "fieldsV1",
                        Documents.parseYaml(fields.replaceAll("f:\\w+", "'$0'")).get(0));

        assertThat(String.join(" ", ArgoCd.getEnabledActions(schedule))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SyncJob/Running/Copying           | suspend | {spec: {suspend: true}}
            SyncJob/Suspended/Suspended       | resume  | {spec: {suspend: null}}
            SyncJob/Succeeded/Completed       | rerun   | {spec: {rerun: TIME}}
            SyncSchedule/Failed/TableNotFound | rerun   | {spec: {template: {rerun: TIME}}}
            SyncSchedule/Pending/Scheduled    | run-now | {metadata: {annotations: {tablestoresync.io/run-now: TIME}}}
            """)
    void patchesOneFieldPerAction(String state, String action, String expected) {
        String patch = ArgoCd.computePatch(action, getCaptured(state)).toString();

        assertThat(Documents.parseJson(patch.replaceAll("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ", "TIME")))
                .isEqualTo(Documents.parseYaml(expected).get(0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"string.len('a')", "('a'):len()", "math.abs(1)", "require('os').getenv('HOME')"})
    void rejectsLibrariesThatArgoCdOmits(String expression) {
        assertThatThrownBy(() -> LuaSandbox.run("return " + expression, getCaptured("SyncJob/new")))
                .isInstanceOf(LuaError.class);
    }

    private static JsonNode getCaptured(String state) {
        return ArgoCd.CAPTURED.required(state).deepCopy();
    }
}
