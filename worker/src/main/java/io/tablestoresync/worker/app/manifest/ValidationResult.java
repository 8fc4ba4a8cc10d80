package io.tablestoresync.worker.app.manifest;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The result of offline validation. A reference to a missing DataSource or Secret is not an error, because it may exist
 * in the cluster.
 *
 * @param valid kind and name of each valid resource, such as "SyncJob cpu"
 */
public record ValidationResult(List<String> valid, List<String> errors) {

    public static ValidationResult of(List<String> names, InputStream standardInput) {
        Set<String> errors = new LinkedHashSet<>();
        List<ManifestDocument> documents =
                ManifestFiles.read(names, standardInput, error -> errors.addAll(error.getErrors()));
        Manifests manifests = new Manifests(documents);
        List<String> valid = new ArrayList<>();
        for (ManifestDocument document : documents) {
            try {
                if (document.isRelevant()) {
                    manifests.validateDocument(document);
                    valid.add(document.getKind() + " " + document.getName());
                }
            } catch (ManifestException e) {
                errors.addAll(e.getErrors());
            }
        }
        if (valid.isEmpty() && errors.isEmpty()) {
            errors.add("the manifests contain no DataSource, SyncJob, SyncSchedule or Secret");
        }
        return new ValidationResult(valid, List.copyOf(errors));
    }
}
