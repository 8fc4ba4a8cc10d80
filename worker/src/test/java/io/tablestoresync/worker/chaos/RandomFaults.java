package io.tablestoresync.worker.chaos;

import io.tablestoresync.emulator.ApiCall;
import io.tablestoresync.emulator.Fault;
import io.tablestoresync.emulator.Outcome;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Injects a random transient fault into each worker request with probability {@code rate}. */
record RandomFaults(Random random, double rate) implements Fault {
    private static final List<String> ROW_ERROR_CODES = List.of(
            "OTSServerBusy",
            "OTSTimeout",
            "OTSCapacityUnitExhausted",
            "OTSPartitionUnavailable",
            "OTSInternalServerError");

    @Override
    public Outcome selectOutcome(ApiCall call) {
        if (random.nextDouble() >= rate) {
            return Outcome.pass();
        }
        return switch (random.nextInt(14)) {
            case 0 -> Outcome.error(503, "OTSServerBusy", "Busy.");
            case 1 -> Outcome.error(429, "OTSFlowControl", "Throttled.");
            case 2 -> Outcome.error(500, "OTSInternalServerError", "Internal error.");
            case 3 -> Outcome.errorAfterApplying(503, "OTSTimeout", "Timeout.");
            case 4 -> Outcome.reset();
            case 5 -> Outcome.resetAfterApplying();
            case 6 -> Outcome.corruptBody();
            case 7 -> Outcome.corruptRows();
            case 8 -> Outcome.truncateBody();
            case 9 -> Outcome.applyLate(Duration.ofMillis(random.nextInt(100)));
            case 10 -> random.nextInt(8) == 0 ? Outcome.hang() : Outcome.delay(Duration.ofMillis(random.nextInt(50)));
            default -> call.getRowCount() == 0 ? Outcome.pass() : failRandomRows(call.getRowCount());
        };
    }

    private Outcome failRandomRows(int rowCount) {
        Map<Integer, String> codes = new HashMap<>();
        IntStream.rangeClosed(0, random.nextInt(3))
                .forEach(i -> codes.put(
                        random.nextInt(rowCount), ROW_ERROR_CODES.get(random.nextInt(ROW_ERROR_CODES.size()))));
        return Outcome.failRows(codes);
    }
}
