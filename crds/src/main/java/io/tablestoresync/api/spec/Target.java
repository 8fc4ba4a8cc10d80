package io.tablestoresync.api.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record Target(
        @Required
        @Pattern(NamePatterns.RESOURCE)
        @Size(max = 253)
        @JsonPropertyDescription("Name of the DataSource to write to.")
        String dataSource,

        @Size(min = 1, max = 255)
        @JsonPropertyDescription(
                "Table to write. ${table}, ${instance} and ${dataSource} expand to those of the source, and"
                        + " ${name} to a parameter. Default: ${table}.")
        @Nullable
        String table,

        @Size(max = Target.MAX_RENAMES)
        @JsonPropertyDescription("Replacements applied to ${table}, in order.")
        @Nullable
        List<Rename> rename,

        @JsonPropertyDescription(
                "Upsert, the default, overwrites each row by key. Merge keeps the target's other columns, and"
                        + " InsertOnly its existing rows; both require wide tables. Replace truncates the target first.")
        @Nullable
        WriteMode writeMode,

        @JsonPropertyDescription("Create a missing table with the source's schema. Default: true.") @Nullable
        Boolean createIfMissing,

        @JsonPropertyDescription("Options of a table that the run creates. Default: those of the source.") @Nullable
        Create create,

        @Size(max = 16)
        @JsonPropertyDescription("Kinds of data loss to accept. Any other kind rejects the job before the first write.")
        @Nullable
        List<DataLoss> allow,

        @Size(min = 1, max = 255)
        @JsonPropertyDescription(
                "Also append every change read from the stream to this wide table. Supports the same placeholders as table.")
        @Nullable
        String changeLog) {
    public static final int MAX_RENAMES = 64;

    public record Rename(
            @Required @Size(min = 1, max = 255) @JsonPropertyDescription("A regular expression.")
            String from,

            @Required
            @Size(max = 255)
            @JsonPropertyDescription("Replacement for each match. $1 expands to its first group.")
            String to) {}

    public record Create(
            @SchemaFrom(type = IntOrString.class)
            @JsonPropertyDescription("Data retention, such as 90d; at least 1d, or -1 for no expiry.")
            @Nullable
            String timeToLive,

            @Min(1)
            @Max(Integer.MAX_VALUE)
            @JsonPropertyDescription("Wide tables: maximum versions of each cell.")
            @Nullable
            Integer maxVersions) {}
}
