package io.tablestoresync.api.resolve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import io.tablestoresync.api.spec.WriteMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The identity of a copy. It is stored with each run, so its value for a given copy must never change. It excludes
 * endpoints, credentials, DataSource names, and options that do not affect rows: {@code createIfMissing}, {@code
 * create}, {@code allow} and {@code splitPoints}.
 */
final class CopyHash {
    private CopyHash() {}

    static String of(CopyConfig copy, Parameters parameters, @Nullable Instant startAt, List<String> tableNames) {
        List<String> lines = new ArrayList<>(List.of(
                copy.mode().name(),
                copy.source().toId(),
                copy.target().toId(),
                Long.toString(copy.selection().fromMicros()),
                Long.toString(copy.selection().toMicros()),
                requireNonNullElse(copy.selection().measurement(), "")));
        if (copy.readsStream()) {
            lines.add("window " + copy.fromMicros() + " " + copy.toMicros());
            lines.add("initialCopy " + copy.initialCopy());
        }
        if (copy.selection().hasKeyRange()) {
            lines.add("keyRange " + copy.selection().keyFrom() + " "
                    + copy.selection().keyTo());
        }
        if (copy.sink().mode() != WriteMode.UPSERT) {
            lines.add("writeMode " + copy.sink().mode());
        }
        if (copy.sink().changeLog() != null) {
            lines.add("changeLog " + copy.sink().changeLog().toId());
        }
        lines.addAll(copy.transform().getHashInput());
        lines.addAll(tableNames);
        parameters.templates().forEach((name, value) -> lines.add("parameter " + name + " " + value));
        if (parameters.hasTimeExpressions()) {
            lines.add("timeZone " + parameters.zone());
        }
        if (startAt != null) {
            lines.add("startAt " + startAt);
        }
        String digest =
                Hashing.sha256().hashString(String.join("\n", lines), UTF_8).toString();
        return "v1-" + digest.substring(0, 20);
    }
}
