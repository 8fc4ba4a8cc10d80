package io.tablestoresync.worker.upgrade;

import io.tablestoresync.emulator.ApiCall;
import io.tablestoresync.emulator.Fault;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.worker.upgrade.Scenario.RequestCounts;
import java.util.concurrent.atomic.LongAdder;

/** Counts the requests to all tables except the state table, and fails none. */
final class RequestCounter implements Fault {
    static final String STATE_TABLE = "tablestore_sync_state";

    private final LongAdder writtenRowCount = new LongAdder();
    private final LongAdder scanRequestCount = new LongAdder();
    private final LongAdder tableChangeCount = new LongAdder();

    @Override
    public Outcome selectOutcome(ApiCall call) {
        if (!call.getTable().equals(STATE_TABLE)) {
            writtenRowCount.add(call.getPoints().size() + call.getWrites().size());
            if (call.getOperation().matches("GetRange|ScanTimeseriesData")) {
                scanRequestCount.increment();
            } else if (call.getOperation().matches("(Create|Delete)(Timeseries)?Table")) {
                tableChangeCount.increment();
            }
        }
        return Outcome.pass();
    }

    RequestCounts getCounts() {
        return new RequestCounts(writtenRowCount.sum(), scanRequestCount.sum(), tableChangeCount.sum());
    }
}
