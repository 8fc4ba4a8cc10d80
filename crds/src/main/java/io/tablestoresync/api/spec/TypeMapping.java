package io.tablestoresync.api.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;

public record TypeMapping(
        @Required @JsonPropertyDescription("Type in the source.")
        FieldType from,

        @Required @JsonPropertyDescription("Type in the target.")
        FieldType to) {}
