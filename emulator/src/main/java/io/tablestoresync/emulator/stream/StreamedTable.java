package io.tablestoresync.emulator.stream;

import io.tablestoresync.emulator.service.Table;

/** A table that can have a stream. */
public interface StreamedTable extends Table {
    boolean hasStream();

    /** Throws {@code OTSObjectNotExist} if the table has no stream. */
    ChangeStream getStream();

    boolean isTimeseries();
}
