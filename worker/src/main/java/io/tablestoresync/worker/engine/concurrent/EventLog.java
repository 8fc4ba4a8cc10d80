package io.tablestoresync.worker.engine.concurrent;

import com.google.common.collect.ImmutableMap;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.slf4j.spi.LoggingEventBuilder;
import org.slf4j.spi.NOPLoggingEventBuilder;

/**
 * A worker's structured log. Each event type is rate-limited, so the volume does not grow with the number of tables,
 * units or errors. The next line of a type counts the lines that were dropped.
 */
public final class EventLog {
    private static final Logger LOG = LoggerFactory.getLogger(EventLog.class);
    private static final Duration WINDOW = Duration.ofSeconds(10);
    private static final int MAX_LINES_PER_WINDOW = 20;

    private static final class Window {
        private Deadline end = Deadline.now();
        private int lineCount;
        private long suppressedCount;
    }

    private final Map<String, Window> windows;
    private final Map<String, Object> fields;

    public EventLog() {
        this(new ConcurrentHashMap<>(), Map.of());
    }

    private EventLog(Map<String, Window> windows, Map<String, Object> fields) {
        this.windows = windows;
        this.fields = fields;
    }

    /** The same log with one more field in every line. */
    public EventLog withField(String key, Object value) {
        var extended = ImmutableMap.<String, Object>builder().putAll(fields).put(key, value);
        return new EventLog(windows, extended.buildKeepingLast());
    }

    public LoggingEventBuilder atInfo(String event) {
        return atLevel(Level.INFO, event);
    }

    public LoggingEventBuilder atWarn(String event) {
        return atLevel(Level.WARN, event);
    }

    public LoggingEventBuilder atLevel(Level level, String event) {
        if (!LOG.isEnabledForLevel(level)) {
            return NOPLoggingEventBuilder.singleton();
        }
        Window window = windows.computeIfAbsent(event + level, key -> new Window());
        synchronized (window) {
            if (window.end.hasPassed()) {
                window.end = Deadline.after(WINDOW);
                window.lineCount = 0;
            }
            if (++window.lineCount > MAX_LINES_PER_WINDOW) {
                window.suppressedCount++;
                return NOPLoggingEventBuilder.singleton();
            }
            LoggingEventBuilder line = LOG.atLevel(level).addKeyValue("event", event);
            for (Map.Entry<String, Object> field : fields.entrySet()) {
                line = line.addKeyValue(field.getKey(), field.getValue());
            }
            long suppressedCount = window.suppressedCount;
            window.suppressedCount = 0;
            return suppressedCount == 0 ? line : line.addKeyValue("suppressed", suppressedCount);
        }
    }
}
