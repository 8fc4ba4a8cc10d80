package io.tablestoresync.worker.engine.transform;

import io.tablestoresync.api.spec.FieldType;

/** A column of a primary key. */
public record KeyColumn(String name, FieldType type) {}
