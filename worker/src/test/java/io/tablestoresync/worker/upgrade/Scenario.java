package io.tablestoresync.worker.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A job that release 0.1.0 left in its state table. The README in {@code release-0.1.0} describes the files.
 *
 * @param spec lines of YAML that are merged into the fixture's default spec
 * @param specEdit a line that is added, as a new generation, before the job is resumed
 * @param cron null unless the job is a schedule
 * @param invocationId of the worker that resumes the job
 * @param timestamps {@link ScenarioTables#listTimestamps} of each {@code INSTANCE/TABLE} during the capture
 * @param interrupted the requests of the worker that was interrupted
 * @param resumed the requests with which release 0.1.0 then finished the job
 * @param finalReport the report with which it did so
 */
record Scenario(
        List<String> spec,
        @Nullable String specEdit,
        @Nullable String cron,
        String invocationId,
        String resumeTime,
        List<Step> steps,
        Map<String, List<Long>> timestamps,
        List<StoredRow> stateRows,
        List<StoredRow> changeLogRows,
        RequestCounts interrupted,
        RequestCounts resumed,
        JsonNode finalReport,
        List<StoredRow> finalChangeLogRows) {
    private static final ObjectMapper MAPPER = new ObjectMapper().enable(DeserializationFeature.USE_LONG_FOR_INTS);
    private static final Pattern DECIMAL = Pattern.compile("[1-9]\\d*");
    private static final Pattern QUOTED_BASE64 = Pattern.compile("(?<=\")[A-Za-z0-9+/]{32,}={0,2}(?=\\\\\")");

    enum Action {
        CREATE,
        PUT,
        DELETE,
        SPLIT_SHARD
    }

    /** One request to the emulator. PUT and DELETE apply to the keys in [fromKey, toKey). */
    record Step(String time, Action action, String instance, String table, int fromKey, int toKey, long value) {}

    record StoredRow(Map<String, String> key, List<Cell> cells) {}

    /** {@code value} is a String or a Long. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record Cell(String name, long version, Object value) {}

    /** Requests to the state table are not counted. */
    record RequestCounts(long writtenRowCount, long scanRequestCount, long tableChangeCount) {}

    static Scenario load(String name) throws IOException {
        return MAPPER.readValue(
                Resources.toString(Resources.getResource("release-0.1.0/upgrade/" + name + ".json"), UTF_8),
                Scenario.class);
    }

    /** Parses numbers as {@link #finalReport} does, so that the trees can be compared. */
    static @Nullable JsonNode toJson(@Nullable Object value) {
        return value == null ? null : MAPPER.valueToTree(value);
    }

    /**
     * Replaces each captured timestamp with that of the rebuilt table. The emulator derives table identities, stream
     * ids, shard ids, iterators and sequence numbers from them, and the change log its versions in milliseconds.
     */
    Scenario bindTo(ScenarioTables tables) throws IOException {
        Map<String, String> replacements = new HashMap<>();
        timestamps.forEach((path, captured) -> {
            int slash = path.indexOf('/');
            List<Long> actual = tables.listTimestamps(path.substring(0, slash), path.substring(slash + 1));
            for (int index = 0; index < captured.size(); index++) {
                replacements.put(
                        captured.get(index).toString(), actual.get(index).toString());
                replacements.put(Long.toString(captured.get(index) / 1000), Long.toString(actual.get(index) / 1000));
            }
        });
        String json = DECIMAL.matcher(MAPPER.writeValueAsString(this))
                .replaceAll(match -> replacements.getOrDefault(match.group(), match.group()));
        return MAPPER.readValue(
                QUOTED_BASE64.matcher(json).replaceAll(match -> replaceTokenPrefix(match.group(), replacements)),
                Scenario.class);
    }

    /** A split or scan token of a time series table starts with the table's creation time. */
    private static String replaceTokenPrefix(String base64, Map<String, String> replacements) {
        ByteBuffer token = ByteBuffer.wrap(Base64.getDecoder().decode(base64));
        String replacement = replacements.get(Long.toString(token.getLong(0)));
        return replacement == null
                ? base64
                : Base64.getEncoder()
                        .encodeToString(
                                token.putLong(0, Long.parseLong(replacement)).array());
    }
}
