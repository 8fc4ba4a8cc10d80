package io.tablestoresync.api.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import org.jspecify.annotations.Nullable;

@ValidationRule(value = "has(self.table) != has(self.tables)", message = "set one of table and tables")
public record Source(
        @Required
        @Pattern(NamePatterns.RESOURCE)
        @Size(max = 253)
        @JsonPropertyDescription("Name of the DataSource to read from.")
        String dataSource,

        @Pattern(NamePatterns.TABLE_WITH_PARAMETERS)
        @JsonPropertyDescription("Time series or wide table to read. ${name} expands to a parameter.")
        @Nullable
        String table,

        @JsonPropertyDescription("Tables to read, by pattern, instead of table.") @Nullable
        TablePatterns tables,

        @Size(min = 1, max = 128) @JsonPropertyDescription("Time series tables: copy only this measurement.") @Nullable
        String measurement,

        @JsonPropertyDescription("Copy only points whose timestamp, or cells whose version, is in this range.")
        @Nullable
        TimeRange timeRange,

        @JsonPropertyDescription("Wide tables: copy only rows whose primary key is in this range.") @Nullable
        KeyRange keyRange,

        @Size(max = Source.MAX_SPLIT_POINTS)
        @SchemaFrom(type = IntOrString[].class)
        @JsonPropertyDescription(
                "Wide tables: values of the first key column at which to split the snapshot. Default: by size.")
        @Nullable
        List<String> splitPoints,

        @Size(min = 1, max = NamePatterns.MAX_EXPRESSION_LENGTH)
        @JsonPropertyDescription(
                "Copy only rows for which this CEL expression is true. Variables: measurement, dataSource,"
                        + " tags, time, key and fields.")
        @Nullable
        String filter) {
    public static final int MAX_SPLIT_POINTS = 1000;
}
