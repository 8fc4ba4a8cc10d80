package io.tablestoresync.api.status;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** The completed part of a run. It is serialized and displayed as {@code 42%}. */
public record Percent(int value) {
    public static final Percent COMPLETE = new Percent(100);

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Percent parse(String text) {
        return new Percent(Integer.parseInt(text.replace("%", "")));
    }

    @JsonValue
    @Override
    public String toString() {
        return value + "%";
    }
}
