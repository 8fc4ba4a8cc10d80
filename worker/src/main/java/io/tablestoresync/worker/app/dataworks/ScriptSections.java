package io.tablestoresync.worker.app.dataworks;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The sections common to a DataWorks script and a DataX job. {@code reader} and {@code writer} are their parameters.
 *
 * @param stream whether the reader is a stream reader
 * @param channel DataX's per-channel settings
 * @param dataWorks false for a DataX job
 */
record ScriptSections(
        ScriptNode reader,
        boolean stream,
        ScriptNode writer,
        ScriptNode setting,
        ScriptNode channel,
        boolean dataWorks) {
    private static final String TRANSFORMATION_ERROR =
            "transformations cannot be imported; remove them, then write them as fields[].expression or source.filter";
    private static final List<String> READERS =
            List.of("ots", "otsreader", "otsreader-internal", "otsstream", "otsstreamreader");

    static ScriptSections of(ScriptNode root) {
        Stream<String> forms = Stream.of("steps", "configuration", "job");
        if (!root.isObject() || forms.filter(form -> root.get(form).isSet()).count() != 1) {
            throw root.createError(
                    "is neither a DataWorks script, which has steps, nor a DataX job, which has job.content");
        }
        ScriptNode channel = parseChannel(root.get("core"));
        if (root.get("job").isSet()) {
            return parseDataX(root, channel);
        }
        root.get("transform").rejectIf(root.get("transform").isTrue(), TRANSFORMATION_ERROR);
        root.ignore(IgnoreCause.PLATFORM, "type", "version", "order", "extend", "transform");
        ScriptNode firstVersion = root.get("configuration");
        if (!firstVersion.isSet()) {
            return parseDataWorks(root, channel);
        }
        ScriptNode reader = firstVersion.getRequired("reader");
        return of(reader, firstVersion.getRequired("writer"), "plugin", firstVersion.get("setting"), channel, true);
    }

    /** DataWorks' stream reader also accepts {@code table}. */
    ScriptNode getSourceTable() {
        if (stream && (reader.get("dataTable").isSet() || !reader.get("table").isSet())) {
            reader.ignore(IgnoreCause.NO_EFFECT, "table");
            return reader.getRequired("dataTable");
        }
        return reader.getRequired("table");
    }

    private static ScriptSections parseDataWorks(ScriptNode root, ScriptNode channel) {
        ScriptNode steps = root.get("steps");
        for (ScriptNode step : steps.getItems()) {
            step.ignore(IgnoreCause.PLATFORM, "name", "copies", "gui");
            if (getCategory(step).equals("processor")) {
                rejectTransformations(step.get("parameter").get("nodes"));
                step.skip();
            }
        }
        ScriptNode reader = getOnlyStep(steps, "reader");
        return of(reader, getOnlyStep(steps, "writer"), "stepType", root.get("setting"), channel, true);
    }

    private static ScriptSections parseDataX(ScriptNode root, ScriptNode channel) {
        root.ignore(IgnoreCause.PLATFORM, "entry", "common");
        ScriptNode job = root.get("job");
        ScriptNode content = job.getRequired("content");
        if (content.getItems().size() != 1) {
            throw content.createError("must contain one reader and writer; import each pair from a separate file");
        }
        ScriptNode pair = content.getItems().get(0);
        rejectTransformations(pair.get("transformer"));
        return of(pair.getRequired("reader"), pair.getRequired("writer"), "name", job.get("setting"), channel, false);
    }

    private static ScriptSections of(
            ScriptNode reader,
            ScriptNode writer,
            String kindKey,
            ScriptNode setting,
            ScriptNode channel,
            boolean dataWorks) {
        boolean stream = parsePluginName(reader.getRequired(kindKey), READERS).startsWith("otsstream");
        parsePluginName(writer.getRequired(kindKey), List.of("ots", "otswriter"));
        return new ScriptSections(
                reader.getRequired("parameter"), stream, writer.getRequired("parameter"), setting, channel, dataWorks);
    }

    private static String parsePluginName(ScriptNode kind, List<String> known) {
        String name = kind.getText().toLowerCase(Locale.ROOT);
        if (!known.contains(name)) {
            throw kind.createError("%s cannot be imported: only Tablestore is supported, so this must be one of %s"
                    .formatted(kind.getText(), String.join(", ", known)));
        }
        return name;
    }

    private static ScriptNode getOnlyStep(ScriptNode steps, String category) {
        List<ScriptNode> found = steps.getItems().stream()
                .filter(step -> getCategory(step).equals(category))
                .toList();
        if (found.size() != 1) {
            throw steps.createError("must contain one step of category %s, not %d".formatted(category, found.size()));
        }
        return found.get(0);
    }

    private static String getCategory(ScriptNode step) {
        return step.getRequired("category").getChoice("reader", "writer", "processor");
    }

    private static void rejectTransformations(ScriptNode transformations) {
        transformations.rejectIf(!transformations.getItems().isEmpty(), TRANSFORMATION_ERROR);
    }

    private static ScriptNode parseChannel(ScriptNode core) {
        ScriptNode transport = core.get("transport");
        core.ignore(IgnoreCause.PLATFORM, "dataXServer");
        core.get("container").ignore(IgnoreCause.PLATFORM, "trace");
        core.get("container").get("job").ignore(IgnoreCause.PLATFORM, "sleepInterval", "reportInterval");
        ScriptNode collector = core.get("statistics").get("collector");
        collector.get("plugin").ignore(IgnoreCause.PLATFORM, "maxDirtyNumber", "taskClass");
        core.get("container").get("taskGroup").ignore(IgnoreCause.TUNING, "channel");
        transport.get("exchanger").ignore(IgnoreCause.TUNING, "bufferSize", "class");
        transport.get("channel").ignore(IgnoreCause.TUNING, "capacity", "byteCapacity", "flowControlInterval", "class");
        return transport.get("channel");
    }
}
