package io.tablestoresync.bench.suite;

import org.jspecify.annotations.Nullable;

/** The required value of a summary metric, and an optional stretch goal. */
public record Threshold(
        Unit unit,
        boolean higherIsBetter,
        double required,
        @Nullable Double stretchGoal) {
    static Threshold atLeast(double required, Unit unit) {
        return new Threshold(unit, true, required, null);
    }

    static Threshold atMost(double required, Unit unit) {
        return new Threshold(unit, false, required, null);
    }

    Threshold withStretchGoal(double level) {
        return new Threshold(unit, higherIsBetter, required, level);
    }

    public String evaluate(double value) {
        if (!isMet(value, required)) {
            return "**missed**";
        }
        return stretchGoal != null && isMet(value, stretchGoal) ? "stretch goal met" : "requirement met";
    }

    private boolean isMet(double value, double level) {
        return higherIsBetter ? value >= level : value <= level;
    }
}
