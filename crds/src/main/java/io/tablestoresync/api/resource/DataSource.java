package io.tablestoresync.api.resource;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.tablestoresync.api.spec.DataSourceSpec;

@Group(Api.GROUP)
@Version(Api.VERSION)
@ShortNames("tsds")
@Categories(Api.CATEGORY)
@JsonClassDescription("A Tablestore instance and its connection settings.")
@AdditionalPrinterColumn(name = "Instance", jsonPath = ".spec.instance")
@AdditionalPrinterColumn(name = "Endpoint", jsonPath = ".status.endpoint")
@AdditionalPrinterColumn(name = "Result", jsonPath = ".status.reason")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.message", priority = 1)
public final class DataSource extends CustomResource<DataSourceSpec, DataSourceStatus> implements Namespaced {
    @Override
    protected DataSourceStatus initStatus() {
        return DataSourceStatus.INITIAL;
    }
}
