package io.tablestoresync.emulator.synthetic;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** The write times of every backlog: {@code [from, to)}. */
public record BacklogWindow(Instant from, Instant to) {
    /** The hour that ends 30 minutes before {@code start}, because readers reject or wait for a recent end time. */
    public static BacklogWindow before(Instant start) {
        Instant to = start.truncatedTo(ChronoUnit.SECONDS).minus(Duration.ofMinutes(30));
        return new BacklogWindow(to.minus(Duration.ofHours(1)), to);
    }
}
