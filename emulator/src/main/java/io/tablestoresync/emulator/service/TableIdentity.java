package io.tablestoresync.emulator.service;

import java.time.Instant;

/**
 * The immutable properties of a table.
 *
 * @param createdMicros unique within the instance, so it distinguishes a table from an earlier one of the same name
 * @param salt gives each table its own series order and splits
 */
public record TableIdentity(String name, long createdMicros, Instant readyAt, long salt) {}
