package io.tablestoresync.api.resource;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.crdv2.generator.CRDPostProcessor;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinitionVersion;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaPropsBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Generates a kind's CRD, and adds what Fabric8's annotations cannot express. */
record CrdManifest(Class<? extends HasMetadata> kind) implements CRDPostProcessor {
    static final String REGENERATE = "mvn -pl crds test -Dcrds.update";

    String getFileName() {
        return HasMetadata.getFullResourceName(kind) + ".yaml";
    }

    String generateYaml(Path tempDirectory) throws IOException {
        new CRDGenerator()
                .customResourceClasses(kind)
                .withPostProcessor(this)
                .withMinQuotes(true)
                .inOutputDir(tempDirectory.toFile())
                .generate();
        String yaml = Files.readString(tempDirectory.resolve(HasMetadata.getFullResourceName(kind) + "-v1.yml"));
        return "# Generated from %s.java by: %s\n%s"
                .formatted(kind.getSimpleName(), REGENERATE, yaml.substring(yaml.indexOf("apiVersion:")));
    }

    @Override
    public HasMetadata process(HasMetadata crd, String crdSpecVersion) {
        CustomResourceDefinitionVersion version =
                ((CustomResourceDefinition) crd).getSpec().getVersions().get(0);
        orderColumnsAsDeclared(version);

        JSONSchemaProps schema = version.getSchema().getOpenAPIV3Schema();
        schema.setDescription(kind.getAnnotation(JsonClassDescription.class).value());
        schema.setRequired(List.of("spec"));
        schema.getProperties().get("spec").setDescription("The desired state.");
        acceptUnquotedParameters(schema.getProperties().get("spec"));

        JSONSchemaProps status = schema.getProperties().get("status");
        status.setDescription("The state that the operator last observed.");
        // kstatus treats a resource without a status as reconciled.
        status.setDefault(JsonNodeFactory.instance.objectNode().put("observedGeneration", -1));
        JSONSchemaProps conditions = status.getProperties().get("conditions");
        conditions.setXKubernetesListType("map");
        conditions.setXKubernetesListMapKeys(List.of("type"));
        return crd;
    }

    private static void acceptUnquotedParameters(JSONSchemaProps spec) {
        JSONSchemaProps job = spec.getProperties().getOrDefault("template", spec);
        JSONSchemaProps parameters = job.getProperties().get("parameters");
        if (parameters != null) {
            parameters
                    .getAdditionalProperties()
                    .setSchema(new JSONSchemaPropsBuilder()
                            .withXKubernetesIntOrString(true)
                            .build());
        }
    }

    private void orderColumnsAsDeclared(CustomResourceDefinitionVersion version) {
        List<String> declared = Stream.of(kind.getAnnotationsByType(AdditionalPrinterColumn.class))
                .map(AdditionalPrinterColumn::name)
                .toList();
        version.getAdditionalPrinterColumns().sort(Comparator.comparing(column -> declared.indexOf(column.getName())));
    }
}
