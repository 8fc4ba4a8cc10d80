package io.tablestoresync.operator.resources;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.UncheckedIOException;
import java.util.List;

/** Canonical JSON for requests and hashes: sorted keys and no nulls, so a new optional field changes no hash. */
public final class Json {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.NON_NULL))
            .enable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
            .disable(MapperFeature.SORT_CREATOR_PROPERTIES_FIRST)
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .accessorNaming(new RecordComponentNaming())
            .build();

    /** The API server preserves managedFields if an update omits them. */
    @JsonIgnoreProperties("managedFields")
    private interface WithoutManagedFields {}

    @JsonIgnoreProperties("spec")
    private interface WithoutSpec {}

    private Json() {}

    /**
     * Ignores unknown fields, because the CRDs may be newer than the operator during an upgrade. Drops managedFields
     * and pod specs, which the operator never reads and which would fill most of its heap.
     */
    public static KubernetesSerialization createApiSerialization() {
        ObjectMapper mapper = new ObjectMapper()
                .setAccessorNaming(new RecordComponentNaming())
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .addMixIn(ObjectMeta.class, WithoutManagedFields.class)
                .addMixIn(Pod.class, WithoutSpec.class);
        return new KubernetesSerialization(mapper, true);
    }

    /** Hashes are stored on Jobs and in status, so the hash of a given value must not change between releases. */
    public static String computeHash(Object value) {
        return Hashing.sha256().hashString(toJson(value), UTF_8).toString().substring(0, 16);
    }

    public static String computeHashWithout(Record value, String... fields) {
        ObjectNode tree = MAPPER.valueToTree(value);
        return computeHash(tree.without(List.of(fields)));
    }

    static String toJson(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
