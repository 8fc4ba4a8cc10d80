package io.tablestoresync.worker.tablestore.wide;

/** The key column values that sort before and after all others, for range bounds. */
enum Infinity {
    MIN,
    MAX
}
