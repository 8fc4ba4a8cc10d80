package io.tablestoresync.emulator.service;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.List;

/** The properties shared by wide and time series tables. */
public interface Table {
    TableIdentity getIdentity();

    /** Returns the names of the indexes that are tables themselves. */
    List<String> getIndexNames();

    /** Returns the names that it occupies in the instance: its own and those of its indexes. */
    default List<String> getAllNames() {
        return ImmutableList.copyOf(Iterables.concat(List.of(getIdentity().name()), getIndexNames()));
    }

    /** Returns the number of slots that it uses in the instance's table quota. */
    int getSlotCount();
}
