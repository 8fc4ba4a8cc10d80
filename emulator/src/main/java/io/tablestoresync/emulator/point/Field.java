package io.tablestoresync.emulator.point;

public record Field(String name, FieldType type) {}
