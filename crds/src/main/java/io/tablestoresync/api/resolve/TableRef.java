package io.tablestoresync.api.resolve;

/** A table, its instance (in lower case), and the DataSource that connects to it. */
public record TableRef(String dataSource, String instance, String table) {
    /** Identifies the table independently of the DataSource name. */
    public String toId() {
        return instance + "/" + table;
    }

    @Override
    public String toString() {
        return dataSource + "/" + table;
    }
}
