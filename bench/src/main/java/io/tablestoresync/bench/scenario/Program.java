package io.tablestoresync.bench.scenario;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The program under test, and how it is started. The constant names are stored in result files. */
public enum Program {
    @JsonProperty("COMMAND")
    CLI("tablestore-sync"),
    PODS("tablestore-sync pods"),
    CLUSTER("kubectl apply"),
    SDK_LOOP("SDK loop"),
    DATAX_TUNED("DataX, tuned"),
    DATAX_AS_SHIPPED("DataX, as shipped");

    private final String label;

    Program(String label) {
        this.label = label;
    }

    public String getLabel() {
        return label;
    }

    public boolean isDataX() {
        return this == DATAX_TUNED || this == DATAX_AS_SHIPPED;
    }

    public boolean isPeer() {
        return this == SDK_LOOP || isDataX();
    }
}
