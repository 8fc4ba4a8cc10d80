package io.tablestoresync.api.resolve;

/**
 * One of the tables that {@code source.tables} selects.
 *
 * @param shared whether other tables map, or could later map, to the same target
 * @param replaces false once another table has truncated that target, which turns Replace into Upsert
 * @param sharedWithEncryptedSource whether an encrypted table of the job writes to its target or change log
 */
public record SelectedTable(String table, boolean shared, boolean replaces, boolean sharedWithEncryptedSource) {}
