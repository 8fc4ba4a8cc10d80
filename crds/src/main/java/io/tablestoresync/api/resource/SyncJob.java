package io.tablestoresync.api.resource;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.tablestoresync.api.spec.SyncJobSpec;

@Group(Api.GROUP)
@Version(Api.VERSION)
@ShortNames("tsj")
@Categories(Api.CATEGORY)
@JsonClassDescription(
        "Copies a Tablestore table from one DataSource to another, replicates its changes, or compares the two.")
@AdditionalPrinterColumn(name = "Mode", jsonPath = ".status.summary.mode")
@AdditionalPrinterColumn(name = "Source", jsonPath = ".status.summary.source")
@AdditionalPrinterColumn(name = "Target", jsonPath = ".status.summary.target")
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.reason")
@AdditionalPrinterColumn(name = "Progress", jsonPath = ".status.progress")
@AdditionalPrinterColumn(name = "Rows", jsonPath = ".status.summary.rows")
@AdditionalPrinterColumn(name = "Rate", jsonPath = ".status.summary.rate")
@AdditionalPrinterColumn(name = "Lag", jsonPath = ".status.lag")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.message", priority = 1)
@ValidationRule(
        value = "!has(self.spec.initialCopy) || (has(self.spec.mode) && self.spec.mode == 'Continuous')",
        message = "initialCopy needs mode: Continuous, or an Incremental SyncSchedule")
@ValidationRule(
        value = "!has(self.spec.window) || (has(self.spec.mode) && self.spec.mode in ['Incremental', 'Continuous'])",
        message = "window needs mode: Incremental")
@ValidationRule(
        value =
                "!has(self.spec.mode) || self.spec.mode != 'Incremental' || (has(self.spec.window) && has(self.spec.window.from) && has(self.spec.window.to))",
        message = "mode: Incremental needs window.from and window.to")
@ValidationRule(
        value =
                "!has(self.spec.mode) || self.spec.mode != 'Continuous' || !has(self.spec.window) || (has(self.spec.window.from) && !has(self.spec.window.to) && has(self.spec.initialCopy) && !self.spec.initialCopy)",
        message = "mode: Continuous takes only window.from, with initialCopy: false; end it with stopAt")
public final class SyncJob extends CustomResource<SyncJobSpec, SyncJobStatus> implements Namespaced {
    @Override
    protected SyncJobStatus initStatus() {
        return SyncJobStatus.INITIAL;
    }
}
