package io.tablestoresync.api.resolve;

import static io.tablestoresync.api.resolve.SpecAssert.require;
import static io.tablestoresync.api.resolve.SpecAssert.requireMatch;
import static io.tablestoresync.api.resolve.SpecAssert.requireMaxSize;
import static io.tablestoresync.api.resolve.SpecAssert.requireName;
import static io.tablestoresync.api.resolve.SpecAssert.requireSet;
import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.spec.KeyRange;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.spec.NamePatterns;
import io.tablestoresync.api.spec.Source;
import io.tablestoresync.api.spec.StateLocation;
import io.tablestoresync.api.spec.SyncJobSpec;
import io.tablestoresync.api.spec.Target;
import io.tablestoresync.api.spec.TimeRange;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the spec fields that make up a {@link CopyConfig}.
 *
 * @param schedule null for a SyncJob
 * @param instanceLookup maps a DataSource name to its instance id
 */
record CopyResolver(
        SyncJobSpec spec, Mode mode, @Nullable CronSchedule schedule, UnaryOperator<String> instanceLookup) {

    private static final String TABLE_NAME_FORMAT = "a table name: letters, digits and _, with no leading digit";
    private static final TimeRange UNBOUNDED = new TimeRange(null, null);

    /** If {@code selectedTable} is null, a job with {@code source.tables} is resolved for a placeholder table. */
    CopyConfig resolve(ParameterScope scope, @Nullable SelectedTable selectedTable) {
        Source source = requireSet("spec.source", spec.source());
        Target target = requireSet("spec.target", spec.target());
        TableNames names = resolveTableNames(scope);
        boolean usesPlaceholder = selectedTable == null && source.tables() != null;
        String sourceName = usesPlaceholder ? TableNames.PLACEHOLDER_TABLE : resolveSourceName(scope, selectedTable);
        require(
                "spec.source.table",
                !sourceName.matches(".*[*?,].*"),
                "must name one table; for several, use source.tables: {include: [...]}");
        TableRef from = resolveTable("spec.source", source.dataSource(), sourceName);
        ParameterScope sourceScope = addInstanceVariables(scope).withValue("table", sourceName);
        String renamed = usesPlaceholder ? sourceName : names.applyRenames(sourceName);
        TableRef to = resolveTable("spec.target", target.dataSource(), names.formatTargetName(renamed));
        String changeLogName = names.formatChangeLogName(renamed);
        TableRef changeLog = changeLogName == null ? null : resolveChangeLog(to, changeLogName);

        // A month-to-date window is empty once a month, which must not fail the schedule.
        boolean mayBeEmpty = schedule != null && !scope.usesPlaceholderTime();
        TimeRange window = requireNonNullElse(spec.window(), UNBOUNDED);
        Long start = resolveWindowStart(window, scope);
        Long end = window.to() == null ? null : scope.parseEndMicros("spec.window.to", window.to());
        if (start != null && end != null && scope.areComparable(window.from(), window.to())) {
            boolean ordered = mayBeEmpty ? start <= end : start < end;
            require("spec.window", ordered, "from must be before to; the end is exclusive");
        }
        Selection selection = resolveSelection(source, scope, mayBeEmpty);
        List<String> splitPoints =
                resolveKeyValues("spec.source.splitPoints", source.splitPoints(), Source.MAX_SPLIT_POINTS, scope);
        TransformConfig transform = TransformResolver.resolve(spec, from, sourceScope);
        SinkConfig sink = SinkResolver.resolve(spec, mode, changeLog, selectedTable);
        return new CopyConfig(mode, from, to, selection, splitPoints, transform, sink, start, end, hasInitialCopy());
    }

    TableNames resolveTableNames(ParameterScope scope) {
        Source source = requireSet("spec.source", spec.source());
        requireSet("spec.target", spec.target());
        require("spec.source.tables", source.table() == null || source.tables() == null, "set one of table and tables");
        return new TableNames(spec, addInstanceVariables(scope), schedule != null);
    }

    TableRef resolveStateTable() {
        String name = spec.state() == null ? null : spec.state().table();
        return resolveTable(
                "spec.state", spec.resolveStateDataSource(), requireNonNullElse(name, StateLocation.DEFAULT_TABLE));
    }

    @Nullable
    Instant getStartAt() {
        return schedule == null ? null : schedule.getStartAt();
    }

    private String resolveSourceName(ParameterScope scope, @Nullable SelectedTable selectedTable) {
        return selectedTable != null
                ? selectedTable.table()
                : scope.substitute("spec.source.table", spec.source().table());
    }

    private boolean hasInitialCopy() {
        boolean enabled = !Boolean.FALSE.equals(spec.initialCopy());
        return switch (mode) {
            case FULL -> true;
            case VERIFY -> false;
            case CONTINUOUS -> enabled;
            case INCREMENTAL -> schedule != null && enabled;
        };
    }

    private @Nullable Long resolveWindowStart(TimeRange window, ParameterScope scope) {
        if (window.from() != null) {
            return scope.parseStartMicros("spec.window.from", window.from());
        }
        Instant startAt = getStartAt();
        return startAt != null && mode == Mode.INCREMENTAL && !hasInitialCopy() ? TimeParser.toMicros(startAt) : null;
    }

    private TableRef resolveTable(String field, @Nullable String dataSource, String table) {
        String expected = "the name of a DataSource: lower case letters, digits, - and .";
        String name = requireName(field + ".dataSource", dataSource, NamePatterns.RESOURCE, expected);
        requireMatch(field + ".table", table, NamePatterns.TABLE, TABLE_NAME_FORMAT);
        return new TableRef(name, instanceLookup.apply(name), table);
    }

    private static TableRef resolveChangeLog(TableRef target, String name) {
        String field = "spec.target.changeLog";
        requireMatch(field, name, NamePatterns.TABLE, TABLE_NAME_FORMAT);
        require(field, !name.equals(target.table()), "must not be the target table itself");
        return new TableRef(target.dataSource(), target.instance(), name);
    }

    private ParameterScope addInstanceVariables(ParameterScope scope) {
        TableRef source = resolveTable("spec.source", spec.source().dataSource(), TableNames.PLACEHOLDER_TABLE);
        // Instance and resource names may contain hyphens and dots; table names may not.
        return scope.withValue("instance", source.instance().replace('-', '_'))
                .withValue("dataSource", source.dataSource().replaceAll("[-.]", "_"));
    }

    private static List<String> resolveKeyValues(
            String field, @Nullable List<String> templates, int maxCount, ParameterScope scope) {
        List<String> values = requireNonNullElse(templates, List.of());
        requireMaxSize(field, values, maxCount);
        return values.stream().map(value -> scope.substitute(field, value)).toList();
    }

    private static Selection resolveSelection(Source source, ParameterScope scope, boolean mayBeEmpty) {
        String field = "spec.source.measurement";
        String measurement = source.measurement() == null ? null : scope.substitute(field, source.measurement());
        requireMatch(field, measurement, "[^#\\s]{1,128}", "a measurement: 1 to 128 characters, with no # or space");
        TimeRange range = requireNonNullElse(source.timeRange(), UNBOUNDED);
        long from = range.from() == null ? 0 : scope.parseStartMicros("spec.source.timeRange.from", range.from());
        long to = range.to() == null ? Long.MAX_VALUE : scope.parseEndMicros("spec.source.timeRange.to", range.to());
        boolean ordered = (mayBeEmpty ? from <= to : from < to) || !scope.areComparable(range.from(), range.to());
        require("spec.source.timeRange", ordered, "from must be before to, and to after 1970; the end is excluded");
        KeyRange keys = requireNonNullElse(source.keyRange(), new KeyRange(null, null));
        List<String> keyFrom = resolveKeyValues("spec.source.keyRange.from", keys.from(), 4, scope);
        List<String> keyTo = resolveKeyValues("spec.source.keyRange.to", keys.to(), 4, scope);
        return new Selection(measurement, from, to, keyFrom, keyTo);
    }
}
