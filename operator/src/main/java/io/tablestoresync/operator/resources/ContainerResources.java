package io.tablestoresync.operator.resources;

import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.tablestoresync.api.spec.PodSettings.Quantities;
import io.tablestoresync.api.spec.PodSettings.Resources;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Merges the user's requests and limits with the administrator's defaults. */
final class ContainerResources {
    private record Range(
            @Nullable Quantity request, @Nullable Quantity limit) {
        static Range of(Resources resources, Function<Quantities, @Nullable String> amount) {
            return new Range(parseQuantity(resources.requests(), amount), parseQuantity(resources.limits(), amount));
        }

        /** Adjusts a default that would make the request exceed the limit, which the API server rejects. */
        Range withDefaults(Range defaults) {
            Quantity mergedRequest = request != null ? request : defaults.request;
            Quantity mergedLimit = limit != null ? limit : defaults.limit;
            if (mergedRequest == null || mergedLimit == null || mergedRequest.compareTo(mergedLimit) <= 0) {
                return new Range(mergedRequest, mergedLimit);
            }
            return new Range(
                    request != null ? mergedRequest : mergedLimit, limit != null ? mergedLimit : mergedRequest);
        }

        void addTo(ResourceRequirements requirements, String name) {
            if (request != null) {
                requirements.getRequests().put(name, request);
            }
            if (limit != null) {
                requirements.getLimits().put(name, limit);
            }
        }
    }

    private ContainerResources() {}

    /** Later layers override earlier ones. */
    static ResourceRequirements mergeLayers(List<Resources> layers) {
        ResourceRequirements merged = new ResourceRequirements();
        mergeRange(layers, Quantities::cpu).addTo(merged, "cpu");
        mergeRange(layers, Quantities::memory).addTo(merged, "memory");
        return merged;
    }

    private static Range mergeRange(List<Resources> layers, Function<Quantities, @Nullable String> amount) {
        return layers.stream()
                .map(layer -> Range.of(layer, amount))
                .reduce(new Range(null, null), (base, override) -> override.withDefaults(base));
    }

    private static @Nullable Quantity parseQuantity(
            @Nullable Quantities amounts, Function<Quantities, @Nullable String> amount) {
        String text = amounts == null ? null : amount.apply(amounts);
        return text == null ? null : new Quantity(text);
    }
}
