package io.tablestoresync.emulator.store;

import java.util.SortedMap;

public record SeriesMeta(SortedMap<String, String> attributes, long updatedMicros) {}
