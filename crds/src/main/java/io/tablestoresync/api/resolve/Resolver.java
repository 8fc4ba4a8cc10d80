package io.tablestoresync.api.resolve;

import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.pod.RunRequest.Schedule;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.spec.SyncJobSpec;
import io.tablestoresync.api.spec.SyncScheduleSpec;
import java.time.Instant;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Validates a SyncJob or SyncSchedule and applies its defaults. No other class interprets a spec. Every method throws
 * {@link InvalidSpecException} for the first error.
 */
public final class Resolver {
    private static final String PLACEHOLDER_INSTANCE = "instance";

    private Resolver() {}

    /** Runs the checks that do not require the DataSources. */
    public static void check(SyncJobSpec spec) {
        resolveSpec(spec, null, name -> PLACEHOLDER_INSTANCE, null, null);
    }

    /** Runs the checks that do not require the DataSources. */
    public static void check(SyncScheduleSpec spec) {
        SyncJobSpec template = SpecAssert.requireSet("spec.template", spec.template());
        SpecAssert.require("spec.template.timeZone", template.timeZone() == null, "belongs in spec.timeZone");
        DependencyRules.checkNames(spec.dependsOn());
        resolveSpec(spec.toJobSpec(), Schedule.of(spec), name -> PLACEHOLDER_INSTANCE, null, null);
    }

    /** Resolves at a placeholder time, for validation and hashing before the scheduled time is known. */
    public static ResolvedJob resolve(RunRequest request) {
        return resolveRequest(request, null, null);
    }

    /** {@code spec.scheduledTime} overrides the argument. The DataSources must have passed {@link DataSourceRules}. */
    public static ResolvedJob resolve(RunRequest request, Instant scheduledTime) {
        return resolveRequest(request, null, scheduledTime);
    }

    /** Resolves one table of {@code source.tables}. The hash is that of the whole job. */
    public static ResolvedJob resolve(
            RunRequest request, @Nullable SelectedTable selectedTable, Instant scheduledTime) {
        return resolveRequest(request, selectedTable, scheduledTime);
    }

    /** {@code request} must have passed validation. */
    public static TableNames resolveTableNames(RunRequest request, Instant scheduledTime) {
        SyncJobSpec spec = request.spec();
        Parameters parameters = Parameters.of(spec);
        CronSchedule cronSchedule =
                request.schedule() == null ? null : CronSchedule.of(request.schedule(), spec.timeZone());
        return new CopyResolver(spec, Mode.FULL, cronSchedule, createInstanceLookup(request))
                .resolveTableNames(ParameterScope.of(
                        parameters, requireNonNullElse(parseScheduledTime(spec, parameters), scheduledTime)));
    }

    private static UnaryOperator<String> createInstanceLookup(RunRequest request) {
        return name -> {
            DataSourceSpec dataSource = request.dataSources().get(name);
            if (dataSource == null) {
                throw new InvalidSpecException("spec", "there is no DataSource named '%s'".formatted(name));
            }
            return dataSource.resolveInstanceId();
        };
    }

    private static ResolvedJob resolveRequest(
            RunRequest request, @Nullable SelectedTable selectedTable, @Nullable Instant time) {
        DependencyRules.checkNoSelfReference(request.name(), request.spec().dependsOn());
        return resolveSpec(request.spec(), request.schedule(), createInstanceLookup(request), selectedTable, time);
    }

    private static ResolvedJob resolveSpec(
            SyncJobSpec spec,
            @Nullable Schedule schedule,
            UnaryOperator<String> instanceLookup,
            @Nullable SelectedTable selectedTable,
            @Nullable Instant time) {
        Mode mode = requireNonNullElse(spec.mode(), schedule == null ? Mode.FULL : Mode.INCREMENTAL);
        if (schedule == null) {
            ModeRules.checkJob(spec, mode);
            DependencyRules.checkNames(spec.dependsOn());
            return buildJob(new CopyResolver(spec, mode, null, instanceLookup), selectedTable, time);
        }
        CronSchedule cronSchedule = CronSchedule.of(schedule, spec.timeZone());
        try {
            ModeRules.checkTemplate(spec, mode);
            return buildJob(new CopyResolver(spec, mode, cronSchedule, instanceLookup), selectedTable, time);
        } catch (InvalidSpecException e) {
            throw e.withTemplatePath();
        }
    }

    private static @Nullable Instant parseScheduledTime(SyncJobSpec spec, Parameters parameters) {
        return spec.scheduledTime() == null
                ? null
                : TimeParser.parse("spec.scheduledTime", spec.scheduledTime(), parameters.zone());
    }

    private static ResolvedJob buildJob(
            CopyResolver copyResolver, @Nullable SelectedTable selectedTable, @Nullable Instant time) {
        SyncJobSpec spec = copyResolver.spec();
        Parameters parameters = Parameters.of(spec);
        Instant specTime = parseScheduledTime(spec, parameters);
        ParameterScope scope = ParameterScope.of(parameters, specTime == null ? time : specTime);
        CopyConfig copy = copyResolver.resolve(scope, selectedTable);
        RunSettings settings = SettingsResolver.resolve(spec, copyResolver.mode(), scope);
        TableRef state = copyResolver.resolveStateTable();
        CopyConfig hashedCopy = copyResolver.resolve(ParameterScope.of(parameters, specTime), null);
        String hash = CopyHash.of(hashedCopy, parameters, copyResolver.getStartAt(), TableNames.getHashInput(spec));
        String rerun = requireNonNullElse(spec.rerun(), "");
        return new ResolvedJob(copy, settings, state, rerun, hash, scope.values(), parameters.hasTimeExpressions());
    }
}
