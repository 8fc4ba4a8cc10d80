package io.tablestoresync.worker.app.dataworks;

import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.spec.FieldMapping;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.api.spec.FieldType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates the parameters for time series tables. Never drops a component of a point's key. */
record TimeSeriesTranslator(ImportContext context, YamlBuilder spec, ScriptNode writer, List<ColumnPair> pairs) {
    private static final String DATA_SOURCE = "_data_source";
    private static final String TAGS = "_tags";
    private static final String TIME = "_time";

    /** Maps DataX column names to CEL variables. */
    private static final Map<String, String> KEY_PARTS =
            Map.of("_m_name", "measurement", DATA_SOURCE, "dataSource", TIME, "time");

    static void translate(ImportContext context) {
        ScriptNode reader = context.sections().reader();
        ScriptNode writer = context.sections().writer();
        reader.ignore(IgnoreCause.NO_EFFECT, "range", "maxVersion");
        writer.ignore(IgnoreCause.NO_EFFECT, "primaryKey", "writeMode", "columnNamePrefixFilter");
        writer.ignore(IgnoreCause.NO_EFFECT, "defaultTimestampInMillisecond");
        YamlBuilder source = context.source();
        if (reader.get("measurementName").isSet()) {
            String measurement = reader.get("measurementName").getTemplate().strip();
            if (context.sections().stream()) {
                String yaml = new YamlBuilder().put("measurement", measurement).toYaml();
                source.addComment(
                        "DataX ignores the script's measurementName and copies all points. To apply it, add:");
                source.addUnwrappedComment(yaml.strip());
            } else {
                source.put("measurement", measurement);
            }
        }
        if (context.sections().dataWorks() && !context.sections().stream()) {
            EpochTimes.translateRange(context.sections(), source);
        } else if (reader.get("timeRange").isSet()) {
            reader.get("timeRange").skip();
            source.addComment(
                    "DataX ignores the script's timeRange and copies all points. To apply it, set source.timeRange.");
        }
        var readerColumns = ScriptColumn.ofReader(reader.getRequired("column"));
        var writerColumns = ScriptColumn.ofWriter(writer.getRequired("column"));
        List<ColumnPair> pairs = ColumnPair.pairByPosition(context, readerColumns, writerColumns);
        new TimeSeriesTranslator(context, context.spec(), writer, pairs).translateColumns();
    }

    private void translateColumns() {
        for (String required : List.of("_m_name", TIME)) {
            writer.get("column").rejectIf(!writesKeyPart(required), "must include " + required);
        }
        List<String> omitted = Stream.of(DATA_SOURCE, TAGS)
                .filter(part -> !writesKeyPart(part))
                .toList();
        if (!omitted.isEmpty()) {
            spec.addComment("The script does not write " + String.join(" or ", omitted)
                    + ", so different series could overwrite each other."
                    + " In this manifest every point keeps its data source and all its tags.");
        }
        List<FieldMapping> fields = new ArrayList<>();
        pairs.forEach(pair -> mapColumn(pair.from(), pair.to()).ifPresent(fields::add));
        context.putFields(fields);
        reportKeyChanges();
    }

    private void reportKeyChanges() {
        YamlBuilder target = context.target();
        List<ColumnPair> changed = pairs.stream()
                .filter(pair ->
                        isKeyPart(pair.to()) && !isColumn(pair.from(), pair.to().name()))
                .toList();
        boolean scaled = !getTimeScale().isEmpty();
        if (scaled && changed.stream().noneMatch(pair -> isColumn(pair.to(), TIME))) {
            target.addComment(
                    "Review: timeunit scales _time, which is already in microseconds in a time series table.");
        }
        List<DataLoss> allowed = new ArrayList<>();
        if (changed.isEmpty() && getTimeScale().contains("*")) {
            target.addComment("Multiplication keeps distinct timestamps distinct.");
            allowed.add(DataLoss.KEY_COLLISIONS);
        } else if (!changed.isEmpty() || scaled) {
            target.addComment(
                    "The script replaces a component of each point's key. If two points could get the same key, the"
                            + " run fails its preflight check until you add allow: [KeyCollisions].");
        }
        if (context.sections().stream()) {
            target.addComment(
                    "As with the script, a point overwritten by one with no listed field keeps its old values.");
            allowed.add(DataLoss.EXTRA_ROWS);
        }
        if (!allowed.isEmpty()) {
            target.put("allow", allowed);
        }
    }

    private Optional<FieldMapping> mapColumn(ScriptColumn from, ScriptColumn to) {
        if (isColumn(from, TAGS) != isColumn(to, TAGS)) {
            throw to.node()
                    .createError("_tags must be at the same position in both column lists; a single tag is a"
                            + " column with is_timeseries_tag");
        }
        if (isColumn(to, TAGS)) {
            return Optional.empty();
        }
        if (isKeyPart(to)) {
            return mapKeyPart(from, to);
        }
        if (to.tag() && to.node().get("isTag").isTrue()) {
            spec.addComment(
                    "%s is written as a tag. DataX ignores isTag and wrote it as a field.".formatted(to.name()));
        }
        if (from.tag() && from.node().get("isTag").isTrue()) {
            spec.addComment("%s is read as a tag. DataX ignores isTag and read it as a field.".formatted(from.name()));
        }
        Role role = to.tag() ? Role.TAG : Role.FIELD;
        FieldType type = to.tag() ? FieldType.STRING : resolveFieldType(from, to);
        if (from.constant() != null || !(from.tag() || isKeyPart(from))) {
            return Optional.of(to.mapFrom(from, type, to.tag() ? role : null));
        }
        if (from.tag() && to.tag() && from.name().equals(to.name())) {
            return Optional.empty();
        }
        // sourceField moves the value out of the key, whereas an expression copies it.
        boolean mayMove = from.tag()
                ? to.tag() && !writesKeyPart(TAGS) && isUsedOnce(from)
                : !isColumn(from, DATA_SOURCE)
                        || (to.tag() && writesKeyPart(DATA_SOURCE) && !keepsKeyPart(DATA_SOURCE));
        FieldMapping copy = new FieldMapping(to.name(), null, null, toCelExpression(from), type, role, null, null);
        return Optional.of(mayMove ? to.mapFrom(from, type, role) : copy);
    }

    private Optional<FieldMapping> mapKeyPart(ScriptColumn from, ScriptColumn to) {
        String scale = isColumn(to, TIME) ? getTimeScale() : "";
        if (isColumn(from, to.name()) && scale.isEmpty()) {
            return Optional.empty();
        }

        if (from.constant() != null) {
            from.node().rejectIf(!scale.isEmpty(), "a constant _time must be in microseconds, with no timeunit");
            return Optional.of(to.mapFrom(from, null, null));
        }
        String value = isColumn(from, TIME) == isColumn(to, TIME)
                ? toCelExpression(from)
                : (isColumn(to, TIME) ? "int(" : "string(") + toCelExpression(from) + ")";
        return Optional.of(new FieldMapping(to.name(), null, null, value + scale, null, null, null, null));
    }

    /** Returns the CEL suffix that converts the writer's timeunit to microseconds. */
    private String getTimeScale() {
        String unit =
                writer.get("timeunit").getChoice("MICROSECONDS", "NANOSECONDS", "MILLISECONDS", "SECONDS", "MINUTES");
        return switch (unit) {
            case "NANOSECONDS" -> " / 1000";
            case "MILLISECONDS" -> " * 1000";
            case "SECONDS" -> " * 1000000";
            case "MINUTES" -> " * 60000000";
            default -> "";
        };
    }

    /** DataX writes a string if the writer specifies no type. */
    private @Nullable FieldType resolveFieldType(ScriptColumn from, ScriptColumn to) {
        if (to.type() == null && from.type() != null && from.type() != FieldType.STRING) {
            spec.addComment("Review: the writer specifies no type for %s, so the script stores it as a string."
                    .formatted(to.name()));
        }
        return requireNonNullElse(to.type(), FieldType.STRING);
    }

    private boolean writesKeyPart(String keyPart) {
        return pairs.stream().anyMatch(pair -> isColumn(pair.to(), keyPart));
    }

    private boolean keepsKeyPart(String keyPart) {
        return pairs.stream().anyMatch(pair -> isColumn(pair.to(), keyPart) && isColumn(pair.from(), keyPart));
    }

    private boolean isUsedOnce(ScriptColumn tag) {
        Stream<ScriptColumn> tags = pairs.stream().map(ColumnPair::from).filter(ScriptColumn::tag);
        return tags.filter(other -> other.name().equals(tag.name())).count() == 1;
    }

    private static String toCelExpression(ScriptColumn column) {
        return isKeyPart(column)
                ? KEY_PARTS.getOrDefault(column.name(), "")
                : (column.tag() ? "tags" : "fields") + "[" + YamlBuilder.quote(column.name()) + "]";
    }

    private static boolean isKeyPart(ScriptColumn column) {
        return !column.tag() && KEY_PARTS.containsKey(column.name());
    }

    private static boolean isColumn(ScriptColumn column, String keyPart) {
        return !column.tag() && column.name().equals(keyPart);
    }
}
