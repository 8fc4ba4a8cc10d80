package io.tablestoresync.api.pod;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tablestoresync.api.spec.DataSourceSpec;

/** A request to test one DataSource. The resulting {@link Report} is Succeeded or Failed. */
public record ProbeRequest(
        @JsonProperty("name") String name,
        @JsonProperty("spec") DataSourceSpec spec) {}
