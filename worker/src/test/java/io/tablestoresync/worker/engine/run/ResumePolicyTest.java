package io.tablestoresync.worker.engine.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.resolve.Resolver;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.spec.SyncJobSpec;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.run.ResumePolicy.Action;
import io.tablestoresync.worker.engine.run.ResumePolicy.Outcome;
import io.tablestoresync.worker.engine.run.ResumePolicy.StoredRun;
import io.tablestoresync.worker.engine.state.Invocation;
import io.tablestoresync.worker.engine.state.Owner;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The lifecycle as decision tables. An empty {@code flags} column means that none of {@link Flag} applies. */
class ResumePolicyTest {
    private static final long JOB_RUN_ID = 7;

    /** Relative to the owner of the stored run, which is generation 2 of a resource. */
    enum Requester {
        SAME("uid", 2, ""),
        STALE("uid", 1, ""),
        EDITED("uid", 3, ""),
        RERUN("uid", 3, "new"),
        REAPPLIED("other-uid", 1, ""),
        REAPPLIED_RERUN("other-uid", 1, "new"),
        CLI(null, 0, ""),
        CLI_RERUN(null, 0, "new");

        private final String uid;
        private final long generation;
        private final String rerun;

        Requester(String uid, long generation, String rerun) {
            this.uid = uid;
            this.generation = generation;
            this.rerun = rerun;
        }

        Owner toOwner(Long jobRunId) {
            return new Owner(uid, generation, rerun, null, jobRunId);
        }
    }

    enum Flag {
        OTHER_COPY,
        ACTIVE,
        END_MOVED,
        /** The requester has {@code verify: true}. */
        VERIFY,
        VERIFY_MODE,
        /** The stored run has compared the tables. */
        VERIFIED,
        /** The schedule's new {@code rerun} is only for the tables that failed. */
        FAILED_ONLY
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # outcome              | requester       | flags                | expected
            UNFINISHED             | SAME            |                      | JOIN
            UNFINISHED             | SAME            | ACTIVE               | JOIN
            UNFINISHED             | RERUN           | ACTIVE               | JOIN
            UNFINISHED             | CLI             | ACTIVE               | JOIN
            UNFINISHED             | REAPPLIED       |                      | JOIN
            UNFINISHED             | EDITED          | END_MOVED            | JOIN
            UNFINISHED             | EDITED          | END_MOVED ACTIVE     | WAIT
            UNFINISHED             | EDITED          | OTHER_COPY ACTIVE    | WAIT
            UNFINISHED             | EDITED          | OTHER_COPY           | START
            INTERRUPTED            | SAME            |                      | REPORT
            INTERRUPTED            | EDITED          |                      | RESUME
            INTERRUPTED            | EDITED          | VERIFY_MODE          | RESUME
            INTERRUPTED            | RERUN           |                      | RESUME
            INTERRUPTED            | REAPPLIED       |                      | RESUME
            INTERRUPTED            | CLI             |                      | RESUME
            INTERRUPTED            | EDITED          | OTHER_COPY ACTIVE    | START
            BLOCKED                | SAME            |                      | REPORT
            BLOCKED                | EDITED          |                      | REPORT
            BLOCKED                | REAPPLIED       |                      | REPORT
            BLOCKED                | CLI             |                      | REPORT
            BLOCKED                | RERUN           |                      | START
            BLOCKED                | CLI_RERUN       |                      | START
            BLOCKED                | EDITED          | OTHER_COPY           | START
            COMPLETED_WITH_FAILURE | SAME            | VERIFY VERIFIED      | REPORT
            COMPLETED_WITH_FAILURE | EDITED          | VERIFY VERIFIED      | RESUME
            COMPLETED_WITH_FAILURE | REAPPLIED       | VERIFY VERIFIED      | RESUME
            COMPLETED_WITH_FAILURE | RERUN           | VERIFY VERIFIED      | START
            COMPLETED_WITH_FAILURE | CLI             | VERIFY VERIFIED      | START
            COMPLETED_WITH_FAILURE | EDITED          | VERIFY_MODE VERIFIED | START
            SUCCEEDED              | SAME            |                      | REPORT
            SUCCEEDED              | EDITED          |                      | REPORT
            SUCCEEDED              | EDITED          | END_MOVED            | REPORT
            SUCCEEDED              | EDITED          | VERIFY               | RESUME
            SUCCEEDED              | EDITED          | VERIFY END_MOVED     | RESUME
            SUCCEEDED              | EDITED          | VERIFY VERIFIED      | REPORT
            SUCCEEDED              | EDITED          | VERIFY_MODE VERIFIED | REPORT
            SUCCEEDED              | EDITED          | OTHER_COPY           | START
            SUCCEEDED              | RERUN           |                      | START
            SUCCEEDED              | CLI             |                      | START
            SUCCEEDED              | REAPPLIED       |                      | CONFIRM
            SUCCEEDED              | REAPPLIED       | VERIFY               | RESUME
            SUCCEEDED              | REAPPLIED       | VERIFY VERIFIED      | CONFIRM
            SUCCEEDED              | REAPPLIED       | VERIFY END_MOVED     | CONFIRM
            SUCCEEDED              | REAPPLIED       | VERIFY_MODE VERIFIED | START
            SUCCEEDED              | REAPPLIED_RERUN |                      | START
            """)
    void decidesForSingleTableOrJobRecord(Outcome outcome, Requester requester, String flags, Action expected) {
        assertThat(decide(outcome, Requester.SAME.toOwner(null), requester.toOwner(null), null, flags))
                .isEqualTo(expected);
        // A job record has a job run ID, but the worker that reads it has none yet.
        assertThat(decide(outcome, Requester.SAME.toOwner(JOB_RUN_ID), requester.toOwner(null), null, flags))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # outcome              | requester | flags                | expected
            UNFINISHED             | SAME      | ACTIVE               | JOIN
            UNFINISHED             | EDITED    | END_MOVED ACTIVE     | WAIT
            UNFINISHED             | RERUN     | OTHER_COPY ACTIVE    | WAIT
            INTERRUPTED            | SAME      |                      | REPORT
            INTERRUPTED            | EDITED    |                      | RESUME
            INTERRUPTED            | RERUN     |                      | RESUME
            INTERRUPTED            | CLI       |                      | RESUME
            BLOCKED                | EDITED    |                      | REPORT
            BLOCKED                | RERUN     |                      | START
            COMPLETED_WITH_FAILURE | EDITED    | VERIFY VERIFIED      | RESUME
            COMPLETED_WITH_FAILURE | RERUN     | VERIFY VERIFIED      | START
            COMPLETED_WITH_FAILURE | CLI       | VERIFY VERIFIED      | START
            SUCCEEDED              | SAME      |                      | REPORT
            SUCCEEDED              | EDITED    |                      | CONFIRM
            SUCCEEDED              | RERUN     |                      | CONFIRM
            SUCCEEDED              | REAPPLIED |                      | CONFIRM
            SUCCEEDED              | CLI       |                      | CONFIRM
            SUCCEEDED              | CLI       | VERIFY_MODE VERIFIED | CONFIRM
            SUCCEEDED              | EDITED    | VERIFY               | RESUME
            SUCCEEDED              | EDITED    | VERIFY VERIFIED      | CONFIRM
            SUCCEEDED              | EDITED    | END_MOVED            | RESUME
            SUCCEEDED              | RERUN     | OTHER_COPY           | START
            """)
    void decidesForOneTableOfMany(Outcome outcome, Requester requester, String flags, Action expected) {
        assertThat(decide(outcome, Requester.SAME.toOwner(JOB_RUN_ID), requester.toOwner(JOB_RUN_ID), null, flags))
                .isEqualTo(expected);
    }

    /** The stored run belongs to the invocation {@code stored}, and has the result of {@code earlier}. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # outcome              | requester | invocation | flags             | expected
            UNFINISHED             | SAME      | stored     | ACTIVE            | JOIN
            INTERRUPTED            | SAME      | stored     |                   | ADVANCE
            BLOCKED                | SAME      | stored     |                   | ADVANCE
            COMPLETED_WITH_FAILURE | SAME      | stored     |                   | ADVANCE
            SUCCEEDED              | SAME      | stored     |                   | ADVANCE
            UNFINISHED             | SAME      | earlier    | ACTIVE            | REPORT_HISTORY
            SUCCEEDED              | STALE     | earlier    |                   | REPORT_HISTORY
            SUCCEEDED              | EDITED    | earlier    | OTHER_COPY        | START
            UNFINISHED             | SAME      | later      | ACTIVE            | WAIT
            UNFINISHED             | SAME      | later      |                   | RESUME
            UNFINISHED             | RERUN     | later      |                   | RESUME
            UNFINISHED             | EDITED    | later      | OTHER_COPY ACTIVE | WAIT
            UNFINISHED             | EDITED    | later      | OTHER_COPY        | START
            INTERRUPTED            | SAME      | later      |                   | RESUME
            INTERRUPTED            | RERUN     | later      |                   | RESUME
            BLOCKED                | SAME      | later      |                   | REPORT
            BLOCKED                | EDITED    | later      |                   | REPORT
            BLOCKED                | RERUN     | later      |                   | RECOVER
            BLOCKED                | RERUN     | later      | FAILED_ONLY       | RECOVER
            COMPLETED_WITH_FAILURE | SAME      | later      |                   | CONTINUE
            COMPLETED_WITH_FAILURE | RERUN     | later      | FAILED_ONLY       | RECOVER
            SUCCEEDED              | SAME      | later      |                   | CONTINUE
            SUCCEEDED              | EDITED    | later      | VERIFY            | CONTINUE
            SUCCEEDED              | REAPPLIED | later      |                   | CONTINUE
            SUCCEEDED              | CLI       | later      |                   | CONTINUE
            SUCCEEDED              | RERUN     | later      |                   | RECOVER
            SUCCEEDED              | RERUN     | later      | FAILED_ONLY       | CONTINUE
            SUCCEEDED              | EDITED    | later      | OTHER_COPY        | START
            """)
    void decidesForSchedule(Outcome outcome, Requester requester, String invocationId, String flags, Action expected) {
        assertThat(decide(outcome, createScheduleOwner(), requester.toOwner(null), invocationId, flags))
                .isEqualTo(expected);
    }

    @Test
    void startsWithoutStoredRun() {
        ResolvedJob job = resolveJob(Set.of());
        Owner requester = Requester.SAME.toOwner(null);

        assertThat(new ResumePolicy(job, requester, null, true).decide(null)).isEqualTo(Action.START);
        assertThat(new ResumePolicy(job, requester, "first", true).decide(null)).isEqualTo(Action.START);
    }

    @ParameterizedTest
    @EnumSource
    void rejectsEarlierGenerationOrJobRun(Outcome outcome) {
        Owner stale = Requester.STALE.toOwner(null);
        for (String flags : Arrays.asList(null, "OTHER_COPY")) {
            assertSuperseded(() -> decide(outcome, Requester.SAME.toOwner(null), stale, null, flags));
            assertSuperseded(() -> decide(outcome, createScheduleOwner(), stale, "later", flags));
            assertSuperseded(() -> decide(
                    outcome, Requester.SAME.toOwner(JOB_RUN_ID), Requester.CLI.toOwner(JOB_RUN_ID - 1), null, flags));
        }
    }

    private static void assertSuperseded(Runnable decision) {
        assertThatThrownBy(decision::run)
                .isInstanceOfSatisfying(
                        RunFailure.class,
                        failure -> assertThat(failure.getReason()).isEqualTo(Reason.Superseded));
    }

    private static Action decide(Outcome outcome, Owner owner, Owner requester, String invocationId, String flagNames) {
        Set<Flag> flags = flagNames == null
                ? Set.of()
                : Arrays.stream(flagNames.split(" ")).map(Flag::valueOf).collect(Collectors.toSet());
        StoredRun stored = new StoredRun(
                !flags.contains(Flag.OTHER_COPY),
                owner,
                outcome,
                flags.contains(Flag.VERIFIED),
                flags.contains(Flag.END_MOVED),
                flags.contains(Flag.ACTIVE));
        return new ResumePolicy(resolveJob(flags), requester, invocationId, !flags.contains(Flag.FAILED_ONLY))
                .decide(stored);
    }

    private static Owner createScheduleOwner() {
        var earlier = new Invocation.PastResult("earlier", Report.create(Phase.SUCCEEDED, Reason.Completed, "Copied."));
        return Requester.SAME
                .toOwner(null)
                .withInvocation(Invocation.create("stored", Instant.EPOCH, false, List.of(earlier)));
    }

    private static ResolvedJob resolveJob(Set<Flag> flags) {
        Map<String, Object> fields = new HashMap<>(Map.of(
                "source", Map.of("dataSource", "local", "table", "from"),
                "target", Map.of("dataSource", "local", "table", "to"),
                "mode", flags.contains(Flag.VERIFY_MODE) ? "Verify" : "Continuous"));
        if (flags.contains(Flag.VERIFY)) {
            fields.put("verify", true);
        }
        SyncJobSpec spec = new YAMLMapper().convertValue(fields, SyncJobSpec.class);
        var dataSource = new DataSourceSpec(
                "local",
                null,
                null,
                "http://localhost",
                null,
                null,
                DataSourceSpec.Credentials.ofSecret("unused"),
                null,
                null);
        return Resolver.resolve(new RunRequest("default", "job", "uid", 1, spec, Map.of("local", dataSource), null));
    }
}
