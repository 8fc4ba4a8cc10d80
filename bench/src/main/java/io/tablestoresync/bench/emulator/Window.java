package io.tablestoresync.bench.emulator;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;

/** The write time range of every backlog, in RFC 3339. {@code to} is exclusive. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record Window(String from, String to) {}
