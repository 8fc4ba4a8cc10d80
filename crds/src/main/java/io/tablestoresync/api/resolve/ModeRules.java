package io.tablestoresync.api.resolve;

import static io.tablestoresync.api.resolve.SpecAssert.require;
import static io.tablestoresync.api.resolve.SpecAssert.requireSet;

import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.spec.SyncJobSpec;
import io.tablestoresync.api.spec.TimeRange;

/** Validates fields against the mode. The CRDs repeat these rules, so that the API server rejects the same specs. */
final class ModeRules {
    private ModeRules() {}

    static void checkJob(SyncJobSpec spec, Mode mode) {
        TimeRange window = spec.window();
        require("spec.stopAt", spec.stopAt() == null || mode == Mode.CONTINUOUS, "needs mode: Continuous");
        require(
                "spec.initialCopy",
                spec.initialCopy() == null || mode == Mode.CONTINUOUS,
                "needs mode: Continuous, or an Incremental SyncSchedule");
        boolean hasStart = window != null && window.from() != null;
        boolean hasEnd = window != null && window.to() != null;
        switch (mode) {
            case INCREMENTAL ->
                require("spec.window", hasStart && hasEnd, "mode: Incremental needs window.from and window.to");
            case CONTINUOUS ->
                require(
                        "spec.window",
                        window == null || (hasStart && !hasEnd && Boolean.FALSE.equals(spec.initialCopy())),
                        "mode: Continuous takes only window.from, with initialCopy: false; end it with stopAt");
            case FULL, VERIFY -> require("spec.window", window == null, "needs mode: Incremental");
        }
    }

    static void checkTemplate(SyncJobSpec spec, Mode mode) {
        require("spec.mode", mode != Mode.CONTINUOUS, "a schedule cannot be Continuous; use a SyncJob");
        require("spec.stopAt", spec.stopAt() == null, "is valid only in a Continuous SyncJob");
        require(
                "spec.scheduledTime",
                spec.scheduledTime() == null,
                "is set by each slot; to backfill, set spec.startAt");
        require("spec.suspend", spec.suspend() == null, "belongs in spec.suspend");
        require("spec.dependsOn", spec.dependsOn() == null, "belongs in spec.dependsOn");
        require("spec.skip", spec.skip() == null, "is valid only in a SyncJob; to pause a schedule, set spec.suspend");
        require("spec.initialCopy", spec.initialCopy() == null || mode == Mode.INCREMENTAL, "needs mode: Incremental");
        if (spec.window() != null) {
            require("spec.window", mode == Mode.INCREMENTAL, "needs mode: Incremental");
            requireSet("spec.window.from", spec.window().from());
        }
    }
}
