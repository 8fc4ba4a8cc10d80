package io.tablestoresync.bench.scenario;

/** The transformation or write mode of a copy. The constant names are stored in result files. */
public enum JobVariant {
    PLAIN(""),
    /** Produces rows of the emulator's {@code mapped} profile. */
    MAPPED("a rename and a constant"),
    FILTERED("a filter that keeps every row"),
    MERGE("Merge"),
    INSERT_ONLY("InsertOnly"),
    REPLACE("Replace");

    private final String label;

    JobVariant(String label) {
        this.label = label;
    }

    public String getLabel() {
        return label;
    }
}
