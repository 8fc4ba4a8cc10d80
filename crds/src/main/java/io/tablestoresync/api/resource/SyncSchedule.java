package io.tablestoresync.api.resource;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.tablestoresync.api.spec.SyncScheduleSpec;

@Group(Api.GROUP)
@Version(Api.VERSION)
@ShortNames("tss")
@Categories(Api.CATEGORY)
@JsonClassDescription("Copies a Tablestore table's changes on a schedule, or repeats a full copy or a comparison.")
@AdditionalPrinterColumn(name = "Schedule", jsonPath = ".spec.schedule")
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.reason")
@AdditionalPrinterColumn(name = "Last Result", jsonPath = ".status.lastResult.phase")
@AdditionalPrinterColumn(name = "Synced Through", jsonPath = ".status.syncedThrough")
@AdditionalPrinterColumn(name = "Next Run", jsonPath = ".status.nextRunTime")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.message", priority = 1)
public final class SyncSchedule extends CustomResource<SyncScheduleSpec, SyncScheduleStatus> implements Namespaced {

    @Override
    protected SyncScheduleStatus initStatus() {
        return SyncScheduleStatus.INITIAL;
    }
}
