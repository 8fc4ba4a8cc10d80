package io.tablestoresync.worker.engine.connector;

/** The type of a row change. */
public enum Operation {
    PUT,
    UPDATE,
    DELETE
}
