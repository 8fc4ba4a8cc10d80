package io.tablestoresync.emulator;

/** Selects the {@link Outcome} of a request. It runs on the server's event loops, so it must not block. */
@FunctionalInterface
public interface Fault {
    Outcome selectOutcome(ApiCall call);
}
