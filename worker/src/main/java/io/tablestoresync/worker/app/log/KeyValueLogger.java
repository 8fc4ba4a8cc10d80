package io.tablestoresync.worker.app.log;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.KeyValuePair;
import org.slf4j.event.Level;
import org.slf4j.event.LoggingEvent;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.spi.LoggingEventAware;

/** Converts calls to SLF4J's classic and fluent APIs into {@link LogLine}s. */
final class KeyValueLogger extends LegacyAbstractLogger implements LoggingEventAware {
    @Override
    public void log(LoggingEvent event) {
        String message = MessageFormatter.basicArrayFormat(event.getMessage(), event.getArgumentArray());
        write(event.getLevel(), message, requireNonNullElse(event.getKeyValuePairs(), List.of()), event.getThrowable());
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level,
            @Nullable Marker marker,
            String pattern,
            Object @Nullable [] arguments,
            @Nullable Throwable error) {
        write(level, MessageFormatter.basicArrayFormat(pattern, arguments), List.of(), error);
    }

    private static void write(
            Level level, @Nullable String message, List<KeyValuePair> pairs, @Nullable Throwable error) {
        Map<String, Object> fields = new LinkedHashMap<>();
        pairs.stream().filter(pair -> pair.value != null).forEach(pair -> fields.put(pair.key, pair.value));
        if (error != null) {
            // Only the class: an exception's message can contain row values.
            fields.put("exception", error.getClass().getName());
        }
        LogOutput.write(new LogLine(Instant.now(), level, String.valueOf(message), fields));
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
        return null;
    }

    @Override
    public boolean isTraceEnabled() {
        return false;
    }

    @Override
    public boolean isDebugEnabled() {
        return LogOutput.isEnabled(Level.DEBUG);
    }

    @Override
    public boolean isInfoEnabled() {
        return LogOutput.isEnabled(Level.INFO);
    }

    @Override
    public boolean isWarnEnabled() {
        return LogOutput.isEnabled(Level.WARN);
    }

    @Override
    public boolean isErrorEnabled() {
        return LogOutput.isEnabled(Level.ERROR);
    }
}
