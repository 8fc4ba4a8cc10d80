package io.tablestoresync.api.status;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

public record Window(
        @JsonPropertyDescription("Start, included.") @Nullable
        String from,

        @JsonPropertyDescription("End, excluded.") @Nullable String to,

        @JsonPropertyDescription("The requested end, if the run continued past it to avoid overwriting newer data.")
        @Nullable
        String requestedTo) {

    public static @Nullable Window of(@Nullable StreamStatus stream) {
        return stream == null || (stream.windowFrom() == null && stream.windowTo() == null)
                ? null
                : new Window(stream.windowFrom(), stream.windowTo(), stream.requestedTo());
    }
}
