package io.tablestoresync.worker.chaos;

import io.tablestoresync.emulator.ApiCall;
import io.tablestoresync.emulator.Fault;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.worker.fixture.TestEnvironment;
import java.time.Duration;
import java.util.Random;

/** Delays 2% of the responses by up to 3 s, which exceeds the leases and timeouts of a chaos test. */
record SlowResponses(Random random) implements Fault {
    private static final double RATE = 0.02;
    private static final int MAX_DELAY_MILLIS = 3000;

    /** Applies to one seed in three, distributed evenly over the modes that {@code seed % 3} selects. */
    static void injectInto(TestEnvironment environment, long seed) {
        if (seed % 3 == seed / 3 % 3) {
            environment.inject(new SlowResponses(new Random(seed)));
        }
    }

    @Override
    public Outcome selectOutcome(ApiCall call) {
        return random.nextDouble() < RATE
                ? Outcome.delay(Duration.ofMillis(random.nextInt(MAX_DELAY_MILLIS + 1)))
                : Outcome.pass();
    }
}
