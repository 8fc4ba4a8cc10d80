package io.tablestoresync.worker.engine.connector;

import java.util.List;

/** A row or row change decoded from its page, for a change log or for display. */
public record DecodedRow(Operation operation, RowKey key, List<Cell> cells, Sequence sequence) {}
