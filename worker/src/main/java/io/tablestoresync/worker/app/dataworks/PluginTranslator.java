package io.tablestoresync.worker.app.dataworks;

import java.util.List;

/** Translates the reader and writer parameters that depend on their modes and the table kind. */
final class PluginTranslator {
    private static final String MULTI_VERSION = "multiVersion";
    private static final String ROW_MODE = "single_version_and_update_only";

    private PluginTranslator() {}

    static void translate(ImportContext context) {
        ScriptSections sections = context.sections();
        ScriptNode reader = sections.reader();
        ScriptNode writer = sections.writer();
        ignoreTuningParameters(reader, writer, sections.stream());
        ScriptNode metaMode = reader.get("metaMode");
        if (!sections.stream() && metaMode.isSet() && !metaMode.getText().equalsIgnoreCase("false")) {
            metaMode.rejectIf(
                    !isNewVersion(reader), "reads table definitions instead of rows, which has no equivalent");
        }
        ScriptNode autoIncrement = writer.get("enableAutoIncrement");
        if (autoIncrement.isTrue()) {
            throw autoIncrement.createError(
                    "has no equivalent, because keys are never renumbered; disable it and list the"
                            + " column in both the reader and primaryKey, for a target where it is a plain integer");
        }
        ScriptNode timeSeries = writer.get("isTimeseriesTable");
        boolean kindsDiffer =
                timeSeries.isTrue() != reader.get("isTimeseriesTable").isTrue();
        timeSeries.rejectIf(
                kindsDiffer, "differs from the reader's, but source and target must be the same kind of table");
        boolean multiVersion = isMultiVersion(reader, writer, sections.stream());
        if (timeSeries.isTrue()) {
            writer.get("mode").rejectIf(multiVersion, "a time series table has no multiVersion mode");
            TimeSeriesTranslator.translate(context);
            return;
        }
        if (sections.stream()) {
            context.spec()
                    .addComment("The script drops deletes and can clear the columns that an update omits. This manifest"
                            + " replays each put, update and delete unchanged.");
        }
        WideTranslator.translate(context, multiVersion);
    }

    private static boolean isMultiVersion(ScriptNode reader, ScriptNode writer, boolean stream) {
        ScriptNode readerMode = reader.get("mode");
        boolean writesCells =
                writer.get("mode").getChoice("normal", MULTI_VERSION).equals(MULTI_VERSION);
        String mode = readerMode.getChoice(stream ? ROW_MODE : "normal", MULTI_VERSION);
        boolean readsCells = mode.equals(MULTI_VERSION) || (stream && !readerMode.isSet());
        if (readsCells && !writesCells) {
            throw readerMode.createError("reads a record for each cell, which the writer stores as a row. That has no"
                    + " equivalent; use the same mode for both, and set target.changeLog for a change log");
        }
        readerMode.rejectIf(writesCells && !readsCells, "reads entire rows, but the writer's mode is multiVersion");
        for (ScriptNode plugin : stream ? List.of(writer) : List.of(reader, writer)) {
            if (writesCells && !isNewVersion(plugin)) {
                String problem =
                        "must be true for mode multiVersion; otherwise DataWorks ignores the mode, and DataX rejects it";
                throw plugin.get("newVersion").createError(problem);
            }
        }
        return writesCells;
    }

    private static boolean isNewVersion(ScriptNode plugin) {
        return plugin.get("newVersion").isTrue();
    }

    private static void ignoreTuningParameters(ScriptNode reader, ScriptNode writer, boolean stream) {
        for (ScriptNode plugin : List.of(reader, writer)) {
            plugin.ignore(IgnoreCause.TUNING, "maxRetryTime", "ioThreadCount", "maxConnectionCount", "maxConnectCount");
            plugin.ignore(IgnoreCause.TUNING, "socketTimeoutInMillisecond", "connectTimeoutInMillisecond");
        }
        reader.ignore(IgnoreCause.TUNING, "retryPauseInMillisecond", "retrySleepInMillionSecond");
        reader.ignore(IgnoreCause.PLATFORM, "metaMode");
        writer.ignore(IgnoreCause.TUNING, "batchWriteCount", "concurrencyWrite", "bufferSize");
        writer.ignore(IgnoreCause.TUNING, "requestTotalSizeLimitation", "retrySleepInMillisecond");
        writer.ignore(IgnoreCause.SIZE_LIMIT, "attributeColumnSizeLimitation", "primaryKeyColumnSizeLimitation");
        writer.ignore(IgnoreCause.SIZE_LIMIT, "attributeColumnMaxCount");
        // The spelling in DataX's manual, which DataX itself ignores.
        writer.ignore(IgnoreCause.NO_EFFECT, "defaultTimestampInMillionSecond");
        if (stream) {
            reader.ignore(IgnoreCause.STATE, "statusTable", "enableSeekIterator");
            reader.ignore(IgnoreCause.TUNING, "maxRetries", "threadNum", "enableTableGroupSupport");
            reader.ignore(IgnoreCause.PLATFORM, "confSimplifyEnable");
            reader.ignore(IgnoreCause.NO_EFFECT, "isExportSequenceInfo");
        }
    }
}
