package io.tablestoresync.emulator.synthetic;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.tablestoresync.emulator.service.Service;
import io.tablestoresync.emulator.service.TablePath;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs at most one live load per table, all on one lazily started thread. */
public final class LiveLoadScheduler implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LiveLoadScheduler.class);
    private static final long TICK_MILLIS = 10;

    /** The state of a table's latest load, as {@code /control/load} returns it. */
    public record Status(boolean running, long rows) {}

    private final Service service;
    private final Map<TablePath, LiveLoad> loads = new HashMap<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
            .setNameFormat("emulator-load")
            .setDaemon(true)
            .build());

    public LiveLoadScheduler(Service service) {
        this.service = service;
    }

    /** Starts a load, replacing the table's current one. */
    public synchronized void startLoad(TablePath path, int rowsPerSecond, Duration duration) {
        var load = new LiveLoad(service, path, rowsPerSecond, duration);
        stopLoad(path);
        loads.put(path, load);
        timer.execute(() -> runTick(load));
    }

    public synchronized void stopLoad(TablePath path) {
        LiveLoad load = loads.get(path);
        if (load != null) {
            load.stop();
        }
    }

    public synchronized Status getStatus(TablePath path) {
        LiveLoad load = loads.get(path);
        return load == null ? new Status(false, 0) : new Status(load.isRunning(), load.getWrittenRowCount());
    }

    @Override
    public synchronized void close() {
        loads.values().forEach(LiveLoad::stop);
        timer.shutdownNow();
    }

    private void runTick(LiveLoad load) {
        try {
            load.writeDueRows();
            scheduleNext(load);
        } catch (RuntimeException e) {
            LOG.error("A live load failed", e);
            load.stop();
        }
    }

    private synchronized void scheduleNext(LiveLoad load) {
        if (load.isRunning()) {
            var unused = timer.schedule(() -> runTick(load), TICK_MILLIS, TimeUnit.MILLISECONDS);
        }
    }
}
