package io.tablestoresync.worker.app.dataworks;

import com.google.common.collect.Lists;
import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.spec.FieldMapping;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.api.spec.FieldType;
import io.tablestoresync.api.spec.Target;
import io.tablestoresync.api.spec.WriteMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Translates the parameters for wide tables. */
record WideTranslator(
        ImportContext context, ScriptNode reader, ScriptNode writer, YamlBuilder target, List<ScriptColumn> keys) {

    static void translate(ImportContext context, boolean multiVersion) {
        ScriptNode reader = context.sections().reader();
        ScriptNode writer = context.sections().writer();
        List<ScriptColumn> keys = ScriptColumn.ofWriter(writer.getRequired("primaryKey"));
        var translator = new WideTranslator(context, reader, writer, context.target(), keys);
        reader.ignore(IgnoreCause.NO_EFFECT, "measurementName");
        writer.ignore(IgnoreCause.NO_EFFECT, "timeunit", "defaultTimestampInMillisecond");
        if (multiVersion) {
            translator.translateMultiVersionMode();
        } else {
            translator.translateRowMode();
        }
    }

    private void translateRowMode() {
        ScriptNode timestamp = writer.get("defaultTimestampInMillisecond");
        if (timestamp.getLong().orElse(-1L) > 0) {
            throw timestamp.createError("has no equivalent, because every cell keeps its own timestamp; remove it");
        }
        reader.ignore(IgnoreCause.NO_EFFECT, "timeRange", "maxVersion");
        writer.ignore(IgnoreCause.NO_EFFECT, "columnNamePrefixFilter");
        ScriptNode writeMode = writer.getRequired("writeMode");
        String operation = writeMode.getChoice("PutRow", "UpdateRow", "DeleteRow");
        writeMode.rejectIf(
                operation.equals("DeleteRow"), "DeleteRow has no equivalent: rows are copied, never only deleted");
        if (operation.equals("UpdateRow")) {
            target.addComment(
                    "UpdateRow also deletes a listed column that is missing from the source row. Merge keeps it.");
            target.put("writeMode", WriteMode.MERGE);
        }
        target.addComment("The script assigns each cell a new timestamp. In this manifest cells keep their versions,"
                + " unless an existing target would reject them: NewVersions then writes them as the script does.");
        target.put("allow", List.of(DataLoss.NEW_VERSIONS));
        List<ScriptColumn> readerColumns = ScriptColumn.ofReader(reader.getRequired("column"));
        List<ScriptColumn> writerColumns = new ArrayList<>(keys);
        writerColumns.addAll(ScriptColumn.ofWriter(writer.get("column")));
        List<FieldMapping> fields = new ArrayList<>();
        for (ColumnPair pair : ColumnPair.pairByPosition(context, readerColumns, writerColumns)) {
            ScriptColumn from = pair.from();
            ScriptColumn to = pair.to();
            FieldType type = to.type() != null || from.constant() == null ? to.type() : from.type();
            fields.add(to.mapFrom(from, type, fields.size() < keys.size() ? Role.KEY : Role.FIELD));
        }
        Stream<ScriptColumn> sourceKeys = readerColumns.stream().limit(keys.size());
        translateRange((int) sourceKeys.filter(key -> key.constant() == null).count());
        context.putFields(fields);
    }

    private void translateMultiVersionMode() {
        writer.ignore(IgnoreCause.NO_EFFECT, "column", "writeMode");
        translateRange(keys.size());
        String keyNames = String.join(", ", Lists.transform(keys, ScriptColumn::name));
        target.addComment(
                "Key columns keep the source's names. If those are not %s, rename them in fields.".formatted(keyNames));
        target.put("writeMode", WriteMode.MERGE);
        if (context.sections().stream()) {
            reader.ignore(IgnoreCause.NO_EFFECT, "column", "timeRange", "maxVersion");
            allowRowDeletes();
            translateVersionedColumns(List.of());
        } else {
            translateVersionLimits();
            translateVersionedColumns(ScriptColumn.ofReader(reader.get("column")));
        }
    }

    /** The script's writer only updates rows, so row deletion requires explicit consent. */
    private void allowRowDeletes() {
        String problem = "multiVersion never deletes a row, but the imported job would delete each row that the source"
                + " deletes, including columns that only the target has; accept that with --allow-row-deletes, or use"
                + " the reader's mode single_version_and_update_only and list the columns";
        writer.get("mode").rejectIf(!context.allowRowDeletes(), problem);
        target.addComment(
                "A row deleted in the source is deleted entirely, including columns that only the target has.");
        target.put("allow", List.of(DataLoss.ROW_DELETES));
    }

    private void translateVersionLimits() {
        EpochTimes.translateRange(context.sections(), context.source());
        long maxVersions = reader.get("maxVersion").getLong().orElse(Long.MAX_VALUE);
        if (maxVersions < Integer.MAX_VALUE) {
            target.addComment("maxVersion: every version is written, and the target keeps up to its maxVersions."
                    + " allow also accepts a target with a shorter time to live.");
            target.put("create", new Target.Create(null, (int) Math.max(0, maxVersions)));
            target.put("allow", List.of(DataLoss.SHORTER_RETENTION));
        }
    }

    private void translateVersionedColumns(List<ScriptColumn> columns) {
        ScriptNode filter = writer.get("columnNamePrefixFilter");
        String prefix = filter.isSet() ? filter.getText() : "";
        if (columns.isEmpty()) {
            filter.rejectIf(filter.isSet(), "requires the reader to list its columns, so that each can be renamed");
            return;
        }
        context.putFields(
                columns.stream().map(column -> mapWithoutPrefix(column, prefix)).toList());
    }

    private FieldMapping mapWithoutPrefix(ScriptColumn column, String prefix) {
        column.node().rejectIf(column.constant() != null, "a constant has no name in multiVersion mode");
        String name = column.name();
        boolean matches = name.startsWith(prefix) && name.length() > prefix.length();
        if (!matches) {
            String comment = "The script rejects the cells of " + name + ", which does not start with"
                    + " columnNamePrefixFilter. This manifest copies them.";
            context.spec().addComment(comment);
        }
        String targetName = matches ? name.substring(prefix.length()) : name;
        return new FieldMapping(targetName, targetName.equals(name) ? null : name, null, null, null, null, null, null);
    }

    private void translateRange(int keyColumnCount) {
        if (context.sections().stream()) {
            reader.ignore(IgnoreCause.NO_EFFECT, "range");
        } else {
            KeyRangeTranslator.translate(reader.get("range"), keyColumnCount, context.source());
        }
    }
}
