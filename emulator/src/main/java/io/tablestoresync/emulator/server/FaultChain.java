package io.tablestoresync.emulator.server;

import io.tablestoresync.emulator.ApiCall;
import io.tablestoresync.emulator.Fault;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;

/** Combines the injected faults in injection order. */
public final class FaultChain implements Fault {
    private final Map<Long, Fault> faults = new ConcurrentSkipListMap<>();
    private final AtomicLong sequence = new AtomicLong();

    public Registration add(Fault fault) {
        long number = sequence.incrementAndGet();
        faults.put(number, fault);
        return () -> faults.remove(number);
    }

    public void removeAll(Class<? extends Fault> type) {
        faults.values().removeIf(type::isInstance);
    }

    @Override
    public Outcome selectOutcome(ApiCall call) {
        for (Fault fault : faults.values()) {
            Outcome outcome = fault.selectOutcome(call);
            if (!(outcome instanceof Outcome.Pass)) {
                return outcome;
            }
        }
        return Outcome.pass();
    }
}
