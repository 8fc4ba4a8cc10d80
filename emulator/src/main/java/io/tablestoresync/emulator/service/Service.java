package io.tablestoresync.emulator.service;

import static com.google.common.base.Preconditions.checkArgument;

import io.tablestoresync.emulator.Settings;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The emulated service's state: its instances, its clock and its settings. */
public final class Service {
    private static final Pattern INSTANCE_NAME = Pattern.compile("[A-Za-z][A-Za-z0-9-]{1,14}[A-Za-z0-9]");

    private final Map<String, Instance> instances = new TreeMap<>();
    private final Clock clock;
    private final AtomicReference<Duration> clockOffset = new AtomicReference<>(Duration.ZERO);
    private final PagingState paging = new PagingState();
    private volatile Settings settings;

    public Service(List<String> instanceNames, Clock clock, Settings settings) {
        for (String name : instanceNames) {
            checkArgument(
                    INSTANCE_NAME.matcher(name).matches(),
                    "instance name '%s' must be 3 to 16 letters, digits and hyphens, start with a letter and"
                            + " not end with a hyphen",
                    name);
            instances.computeIfAbsent(name.toLowerCase(Locale.ROOT), Instance::new);
        }
        this.clock = clock;
        this.settings = settings;
    }

    public Optional<Instance> findInstance(String name) {
        return Optional.ofNullable(instances.get(name.toLowerCase(Locale.ROOT)));
    }

    /** Resolves the instance of a path from the CLI, the control endpoint or the Java API. */
    public Instance getInstance(TablePath path) {
        return findInstance(path.instance())
                .orElseThrow(() -> new IllegalArgumentException(path + " names an unknown instance"));
    }

    public List<Instance> listInstances() {
        return List.copyOf(instances.values());
    }

    public Instant now() {
        return clock.instant().plus(clockOffset.get());
    }

    public void advanceClock(Duration duration) {
        checkArgument(!duration.isNegative(), "the clock advance must not be negative");
        clockOffset.accumulateAndGet(duration, Duration::plus);
    }

    public Settings getSettings() {
        return settings;
    }

    public synchronized void configure(Consumer<Settings.Builder> change) {
        settings = settings.with(change);
    }

    public PagingState getPaging() {
        return paging;
    }

    /** Creates a context for an operation on a table outside an API request. */
    public RequestContext createContext(TablePath path) {
        return createContext(getInstance(path), RowFaults.NONE);
    }

    public RequestContext createContext(Instance instance, RowFaults rowFaults) {
        return new RequestContext(instance, settings, now(), paging, rowFaults);
    }
}
