package io.tablestoresync.operator.schedule;

import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.resource.SyncScheduleStatus;
import io.tablestoresync.api.resource.SyncScheduleStatus.Request;
import io.tablestoresync.operator.observe.ObservedJob;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A schedule's request ConfigMaps. Status lists them, so the operator needs no permission to read ConfigMaps. */
record RequestConfigMaps(List<Request> entries) {
    /** A Job created just before its CronJob was updated may not be in the cache yet. */
    private static final Duration GRACE_PERIOD = Duration.ofMinutes(2);

    static RequestConfigMaps of(SyncScheduleStatus status) {
        return new RequestConfigMaps(requireNonNullElse(status.requests(), List.of()));
    }

    RequestConfigMaps withCurrent(String name, Instant now) {
        Stream<Request> retired = withoutNames(List.of(name)).entries.stream()
                .map(old -> new Request(old.name(), requireNonNullElse(old.retiredTime(), now.toString())));
        return new RequestConfigMaps(
                Stream.concat(Stream.of(new Request(name, null)), retired).toList());
    }

    RequestConfigMaps withoutNames(List<String> names) {
        return new RequestConfigMaps(entries.stream()
                .filter(request -> !names.contains(request.name()))
                .toList());
    }

    List<String> findUnused(List<ObservedJob> unfinished, Instant now) {
        return entries.stream()
                .filter(request -> !now.isBefore(findDeletionTime(request).orElse(Instant.MAX)))
                .map(Request::name)
                .filter(name -> unfinished.stream().noneMatch(job -> mountsConfigMap(job, name)))
                .toList();
    }

    Stream<Instant> streamDeletionTimes() {
        return entries.stream().flatMap(request -> findDeletionTime(request).stream());
    }

    private static Optional<Instant> findDeletionTime(Request request) {
        return Optional.ofNullable(request.retiredTime())
                .map(time -> Instant.parse(time).plus(GRACE_PERIOD));
    }

    private static boolean mountsConfigMap(ObservedJob job, String configMap) {
        return job.job().getSpec().getTemplate().getSpec().getVolumes().stream()
                .anyMatch(volume -> volume.getConfigMap() != null
                        && configMap.equals(volume.getConfigMap().getName()));
    }
}
