package io.tablestoresync.api.status;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The dry-run result for one table. It contains names and types, never row values. */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public record TablePlan(
        @JsonProperty("kind") @JsonPropertyDescription("TimeSeries or Wide.")
        String kind,

        @JsonProperty("action") @JsonPropertyDescription("Action on the target: Create, Write, Replace or Compare.")
        String action,

        @JsonProperty("columns")
        @JsonPropertyDescription("The target's key columns, then the fields in the spec or in the sampled rows.")
        List<Column> columns,

        @JsonProperty("omittedColumns")
        @JsonPropertyDescription("Columns omitted because of the size limit. tablestore-sync plan shows them all.")
        int omittedColumns) {

    public TablePlan {
        columns = columns == null ? List.of() : columns;
    }

    public record Column(
            @JsonProperty("name") @JsonPropertyDescription("Name in the target.")
            String name,

            @JsonProperty("role") @JsonPropertyDescription("Key, Tag or Field.")
            String role,

            @JsonProperty("type")
            @JsonPropertyDescription("Type in the target, if known from the spec, the table or the sampled rows.")
            @Nullable
            String type,

            @JsonProperty("from")
            @JsonPropertyDescription(
                    "The source's column, the constant or the expression, unless it is copied by name.")
            @Nullable
            String from,

            @JsonProperty("sourceType") @JsonPropertyDescription("Type in the source, if it is converted.") @Nullable
            String sourceType) {}

    TablePlan truncateColumns() {
        int retainedCount = columns.size() * 3 / 4;
        return new TablePlan(
                kind, action, columns.subList(0, retainedCount), omittedColumns + columns.size() - retainedCount);
    }
}
