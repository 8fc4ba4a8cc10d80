package io.tablestoresync.worker.app.dataworks;

import com.google.common.collect.Lists;
import io.tablestoresync.api.spec.FieldMapping;
import io.tablestoresync.api.spec.UnlistedFields;
import java.util.List;

/** The state shared by the translators. {@code source} and {@code target} are mappings in {@code spec}. */
record ImportContext(
        ScriptSections sections, YamlBuilder spec, YamlBuilder source, YamlBuilder target, boolean allowRowDeletes) {

    /** Writes the {@code fields} list. A script copies only the columns that it lists. */
    void putFields(List<FieldMapping> fields) {
        spec.addComment(
                "Like the script, this copies only these fields. Remove unlistedFields to copy the others too.");
        if (!fields.isEmpty()) {
            spec.addComment(
                    "Like the script, optional accepts a field that no row has. Remove it to validate the field name.");
            spec.putList("fields", Lists.transform(fields, ImportContext::markOptional));
        }
        spec.put("unlistedFields", UnlistedFields.DROP);
    }

    private static FieldMapping markOptional(FieldMapping field) {
        if (field.value() != null) {
            return field;
        }
        String name = field.name();
        return new FieldMapping(
                name, field.sourceField(), null, field.expression(), field.type(), field.role(), field.tables(), true);
    }
}
