package io.tablestoresync.emulator.stream;

/** The write times that a request can read: from the oldest retained to the newest visible. */
record ReadableRange(long oldestMicros, long newestMicros) {}
