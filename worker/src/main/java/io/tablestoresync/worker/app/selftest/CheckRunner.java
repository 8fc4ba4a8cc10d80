package io.tablestoresync.worker.app.selftest;

import static java.util.Objects.requireNonNull;

import com.alicloud.openservices.tablestore.TableStoreException;
import com.google.common.base.Throwables;
import io.tablestoresync.worker.app.selftest.SelftestReport.Outcome;
import io.tablestoresync.worker.app.selftest.SelftestReport.Result;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceException;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs checks and collects their results. An {@link AssumptionViolation} is Broken; any other error is NotTried. */
final class CheckRunner {
    private static final Logger LOG = LoggerFactory.getLogger(CheckRunner.class);

    private final Map<Assumption, Result> results = new EnumMap<>(Assumption.class);
    private final CancellationToken cancellation;

    CheckRunner(CancellationToken cancellation) {
        this.cancellation = cancellation;
    }

    /** {@code check} returns its observation. Returns whether the assumption held. */
    boolean runCheck(Assumption assumption, Supplier<String> check) {
        Result result;
        try {
            cancellation.throwIfCancelled();
            LOG.atInfo().addKeyValue("assumption", assumption).log("Running check");
            result = new Result(assumption, Outcome.Held, check.get());
        } catch (UnsupportedFeature e) {
            result = new Result(assumption, Outcome.NotOffered, requireNonNull(e.getMessage()));
        } catch (RuntimeException e) {
            result = new Result(
                    assumption, e instanceof AssumptionViolation ? Outcome.Broken : Outcome.NotTried, describeError(e));
        }
        results.put(assumption, result);
        return result.outcome() == Outcome.Held;
    }

    /** Runs checks with a shared setup. Those from {@code first} to {@code last} without a result become NotTried. */
    void runGroup(Assumption first, Assumption last, Runnable checks) {
        String cause = "A prerequisite check did not pass.";
        try {
            cancellation.throwIfCancelled();
            checks.run();
        } catch (RuntimeException e) {
            cause = describeError(e);
        }
        for (Assumption assumption : EnumSet.range(first, last)) {
            results.putIfAbsent(assumption, new Result(assumption, Outcome.NotTried, cause));
        }
    }

    List<Result> getResults() {
        return List.copyOf(results.values());
    }

    /** Omits the SDK's messages, which can contain an access key ID. */
    static String describeError(RuntimeException error) {
        if (error instanceof CancellationException) {
            return "The selftest was stopped.";
        }
        if (error instanceof TableStoreException serviceError) {
            boolean denied = ReferenceClient.classifyError(serviceError) == ErrorKind.DENIED;
            String hint = denied ? " Grant the RAM policy for the selftest." : "";
            return "The service returned %s.%s".formatted(serviceError.getErrorCode(), hint);
        }
        if (error instanceof AssumptionViolation || error instanceof RunFailure || error instanceof ServiceException) {
            return requireNonNull(error.getMessage());
        }

        return "The SDK failed with %s."
                .formatted(Throwables.getRootCause(error).getClass().getSimpleName());
    }

    /** The instance does not support the feature under test, so no copy can depend on the assumption. */
    static final class UnsupportedFeature extends RuntimeException {
        UnsupportedFeature(String observation) {
            super(observation);
        }
    }
}
