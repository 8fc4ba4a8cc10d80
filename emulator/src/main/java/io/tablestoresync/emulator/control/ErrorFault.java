package io.tablestoresync.emulator.control;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Sets;
import io.tablestoresync.emulator.ApiCall;
import io.tablestoresync.emulator.Fault;
import io.tablestoresync.emulator.Outcome;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** A fault defined by query parameters: fails matching requests with {@code probability}, up to {@code count} times. */
final class ErrorFault implements Fault {
    private static final Set<String> PARAMETERS =
            Set.of("operation", "instance", "table", "status", "code", "message", "probability", "count");

    private final Map<String, String> parameters;
    private final Outcome error;
    private final double probability;
    private final AtomicLong remainingCount;
    private final Random random = new Random(0);

    ErrorFault(Map<String, String> parameters) {
        Set<String> unknown = Sets.difference(parameters.keySet(), PARAMETERS);
        checkArgument(unknown.isEmpty(), "unknown parameters %s", unknown);
        int status = Integer.parseInt(parameters.getOrDefault("status", "503"));
        checkArgument(status >= 300 && status <= 599, "status must be from 300 to 599");
        this.parameters = parameters;
        String code = parameters.getOrDefault("code", "OTSServerBusy");
        this.error = Outcome.error(status, code, parameters.getOrDefault("message", "Injected fault."));
        this.probability = Double.parseDouble(parameters.getOrDefault("probability", "1"));
        checkArgument(probability >= 0 && probability <= 1, "probability must be from 0 to 1");
        String count = parameters.get("count");
        this.remainingCount = new AtomicLong(count == null ? Long.MAX_VALUE : Long.parseLong(count));
    }

    @Override
    public Outcome selectOutcome(ApiCall call) {
        boolean triggered = matches("operation", call.getOperation())
                && matches("instance", call.getInstance())
                && matches("table", call.getTable())
                && random.nextDouble() < probability
                && remainingCount.getAndDecrement() > 0;
        return triggered ? error : Outcome.pass();
    }

    private boolean matches(String parameter, String actual) {
        return parameters.getOrDefault(parameter, actual).equals(actual);
    }
}
