package io.tablestoresync.worker.engine.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.TransformConfig;
import io.tablestoresync.worker.engine.state.Json;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Stored hashes that are equal if two copies of the same tables write the same rows. A mismatch is always safe. */
final class Fingerprints {
    private Fingerprints() {}

    /** Hashes the rules that determine which rows of a range belong in the target. */
    static String hashRowSet(CopyConfig copy) {
        return hashRowSet(copy.transform());
    }

    static String hashRowSet(TransformConfig transform) {
        var filterValues = transform.filter() == null ? null : new TreeMap<>(transform.values());
        return hash(transform.filter(), filterValues, transform.getConstantKeys());
    }

    /** Hashes all settings that determine the keys and values of the target's rows. */
    static String hashContent(CopyConfig copy) {
        TransformConfig config = copy.transform();
        var selection = copy.selection();
        var values = new TreeMap<>(config.values());
        return hash(selection, config.filter(), config.fields(), config.dropUnlisted(), config.typeMappings(), values);
    }

    private static String hash(@Nullable Object... parts) {
        return Hashing.sha256().hashString(Json.write(parts), UTF_8).toString().substring(0, 20);
    }
}
