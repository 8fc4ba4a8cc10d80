package io.tablestoresync.emulator.control;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.tablestoresync.emulator.Settings;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Parses settings from name-value pairs. */
public final class SettingsParser {
    private static final Set<String> LIMITS = Set.of("pageRows", "pageBytes", "splitBytes");
    private static final Map<Class<?>, Function<String, Object>> PARSERS = Map.of(
            int.class,
            Integer::parseInt,
            boolean.class,
            SettingsParser::parseBoolean,
            String.class,
            text -> text,
            Duration.class,
            Durations::parse,
            Settings.WarmUpError.class,
            Settings.WarmUpError::valueOf,
            Settings.MayMoreRecord.class,
            Settings.MayMoreRecord::valueOf,
            Settings.EncryptionSupport.class,
            Settings.EncryptionSupport::valueOf);

    private SettingsParser() {}

    public static void applySettings(Map<String, String> values, Settings.Builder settings) {
        values.forEach((name, value) -> settings.set(name, parseSetting(name, value)));
    }

    private static Object parseSetting(String name, String value) {
        if (LIMITS.contains(name) && value.equals("none")) {
            return Settings.UNLIMITED;
        }
        for (RecordComponent component : Settings.class.getRecordComponents()) {
            if (component.getName().equals(name)) {
                return requireNonNull(PARSERS.get(component.getType())).apply(value);
            }
        }
        throw new IllegalArgumentException("unknown setting '" + name + "'");
    }

    static boolean parseBoolean(String value) {
        checkArgument(value.equals("true") || value.equals("false"), "expected true or false but got '%s'", value);
        return value.equals("true");
    }
}
