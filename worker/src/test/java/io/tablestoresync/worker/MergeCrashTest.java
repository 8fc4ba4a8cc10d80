package io.tablestoresync.worker;

import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.alicloud.openservices.tablestore.model.DefinedColumnType;
import com.alicloud.openservices.tablestore.model.DescribeTableRequest;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.worker.fixture.MultiTableEnvironment;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Merges tables with Replace, and kills the worker immediately after one of its writes. */
@Execution(ExecutionMode.CONCURRENT)
class MergeCrashTest {
    private static final String SOURCE_TABLE_KEY = "fields: [{name: shard, value: '${table}', role: Key}]";

    enum Successor {
        POD,
        POD_AFTER_EDIT,
        CLI,
        SAME_INVOCATION,
        NEXT_INVOCATION
    }

    @RegisterExtension
    final MultiTableEnvironment multiTable = new MultiTableEnvironment();

    private final TestEnvironment environment = multiTable.environment;
    private final AtomicInteger dropCount = new AtomicInteger();

    /** {@code -Dcrash.writes=100} adds a crash after each of the first 100 mutating requests. */
    static Stream<Arguments> createCrashCases() {
        Successor[] successors = Successor.values();
        return Stream.of(
                        Stream.of(successors).map(successor -> arguments("DeleteTable t", 1, successor)),
                        Stream.of(
                                arguments("BatchWriteRow t", 1, Successor.POD_AFTER_EDIT),
                                arguments("BatchWriteRow t", 2, Successor.NEXT_INVOCATION)),
                        IntStream.rangeClosed(1, Integer.getInteger("crash.writes", 0))
                                .mapToObj(writeCount -> arguments(
                                        "(Create|Delete|BatchWrite).*",
                                        writeCount,
                                        successors[writeCount % successors.length])))
                .flatMap(cases -> cases);
    }

    @ParameterizedTest
    @MethodSource("createCrashCases")
    void keepsTargetSchemaAndOnlyNewRowsAfterCrash(String writePattern, int writeCount, Successor successor) {
        createExistingTarget();
        multiTable.createWideSource("t_0", 0);
        multiTable.createWideSource("t_1", 3);
        multiTable.createWideSource("t_2", 4);
        TestJob job = multiTable
                .createWildcardJob(
                        "mode: Full",
                        "target: {table: t, writeMode: Replace, createIfMissing: false}",
                        SOURCE_TABLE_KEY)
                .withTiming(Timings.LONG_LEASES);
        job = switch (successor) {
            case POD, POD_AFTER_EDIT -> job;
            case CLI -> job.asCliJob();
            case SAME_INVOCATION, NEXT_INVOCATION -> job.withSchedule("0 * * * *", null);
        };

        crashAfterWrites(job, writePattern, writeCount);
        TestJob next = successor == Successor.POD_AFTER_EDIT ? job.withEdits() : job;
        assertSucceeded(next.start(successor == Successor.NEXT_INVOCATION ? "second" : "first")
                .waitForResult());

        assertThat(multiTable.countTargetRows("t")).isEqualTo(7);
        assertThat(multiTable
                        .wide
                        .target
                        .describeTable(new DescribeTableRequest("t"))
                        .getTableMeta()
                        .getDefinedColumnMap())
                .containsOnlyKeys("own");
        // A CLI worker or a later invocation may start a new run, which drops the target again.
        if (successor != Successor.CLI && successor != Successor.NEXT_INVOCATION) {
            assertThat(dropCount).hasValue(1);
        }
    }

    private void crashAfterWrites(TestJob job, String writePattern, int writeCount) {
        AtomicInteger remainingWrites = new AtomicInteger(writeCount);
        AtomicBoolean crashComplete = new AtomicBoolean();
        environment.inject(call -> {
            if (remainingWrites.get() <= 0 && !crashComplete.get()) {
                return Outcome.reset();
            }
            dropCount.addAndGet(call.getOperation().equals("DeleteTable") ? 1 : 0);
            boolean isLastWrite = !crashComplete.get()
                    && (call.getOperation() + " " + call.getTable()).matches(writePattern)
                    && remainingWrites.decrementAndGet() <= 0;
            return isLastWrite ? Outcome.resetAfterApplying() : Outcome.pass();
        });
        WorkerHandle crashedWorker = job.start("first");
        Polling.waitUntil(() -> remainingWrites.get() <= 0 || crashedWorker.isDone());
        crashedWorker.kill();
        crashedWorker.waitForResult();

        crashComplete.set(true);
        environment.advanceClock(job.timing().leaseDuration().plus(Duration.ofMinutes(1)));
    }

    private void createExistingTarget() {
        MultiTableEnvironment.createWideTable(multiTable.wide.target, "t", request -> {
            request.getTableMeta().addPrimaryKeyColumn("shard", PrimaryKeyType.STRING);
            request.getTableMeta().addDefinedColumn("own", DefinedColumnType.STRING);
        });
        multiTable.createWideSource("old", 2);
        assertSucceeded(multiTable
                .createJob("include: [old]", "target: {table: t}", SOURCE_TABLE_KEY)
                .withName("old")
                .run());
        multiTable.dropSourceTable("old");
    }
}
