package io.tablestoresync.emulator.synthetic;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.math.LongMath;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import io.tablestoresync.emulator.point.FieldLayout;
import io.tablestoresync.emulator.point.Hashes;
import io.tablestoresync.emulator.point.Row;
import io.tablestoresync.emulator.point.Series;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;

/** Computes any row of a profile from its series number and point index. */
final class RowGenerator {
    static final long FIRST_TIME_MICROS = Instant.parse("2026-01-01T00:00:00Z").getEpochSecond() * 1_000_000;

    /** Just over a second, so that a copy which rounds times to milliseconds changes the digest. */
    private static final long TIME_STEP_MICROS = 1_000_001;

    private static final String HOST_PREFIX = "host-";
    private static final List<String> ROLES = List.of("edge", "core", "data", "test");
    private static final int TEXT_OFFSETS = 1 << 12;
    private static final byte[] CONSTANT_TEXT = "east".getBytes(UTF_8);

    private final FieldLayout layout;
    private final int keySlot;
    private final int constantSlot;
    private final int rowsPerInstant;
    private final int stringBytes;
    private final byte[] text;

    RowGenerator(DataProfile profile) {
        layout = profile.createLayout();
        keySlot = layout.findSlot(DataProfile.FIELD_KEY);
        constantSlot = layout.findSlot(DataProfile.CONSTANT_FIELD);
        rowsPerInstant = profile.getRowsPerInstant();
        stringBytes = profile.getStringBytes();
        text = Bytes.concat(generateLetters(TEXT_OFFSETS + stringBytes), CONSTANT_TEXT);
    }

    static byte[] generateLetters(int count) {
        byte[] letters = new byte[count];
        for (int i = 0; i < count; i++) {
            letters[i] = (byte) ('a' + Math.floorMod(Hashes.mix(i), 26));
        }
        return letters;
    }

    /** The lengths of these strings determine the encoded row size, which benchmarks rely on. */
    static Series createSeries(long number) {
        SortedMap<String, String> tags = new TreeMap<>();
        tags.put("rack", "r-" + (10 + number % 90));
        tags.put("role", ROLES.get((int) (number % ROLES.size())));
        tags.put("zone", "cn-" + (char) ('a' + number % 7));
        return new Series("cpu", HOST_PREFIX + Strings.padStart(Long.toString(number), 7, '0'), tags);
    }

    static OptionalLong parseSeriesNumber(Series series) {
        Long number = series.getDataSource().startsWith(HOST_PREFIX)
                ? Longs.tryParse(series.getDataSource().substring(HOST_PREFIX.length()))
                : null;
        return number != null && number >= 0 && createSeries(number).getHash() == series.getHash()
                ? OptionalLong.of(number)
                : OptionalLong.empty();
    }

    long findFirstPointIndex(long time) {
        return time <= FIRST_TIME_MICROS
                ? 0
                : LongMath.divide(time - FIRST_TIME_MICROS, TIME_STEP_MICROS, RoundingMode.CEILING) * rowsPerInstant;
    }

    Row createRow(Series series, long pointIndex) {
        return createRow(series, pointIndex, FIRST_TIME_MICROS + pointIndex / rowsPerInstant * TIME_STEP_MICROS);
    }

    Row createRow(Series series, long pointIndex, long time) {
        long seed = Hashes.mix(series.getHash() + pointIndex);
        long[] slots = new long[layout.size()];
        for (int slot = 0; slot < slots.length; slot++) {
            long random = Hashes.mix(seed + slot);
            slots[slot] = switch (layout.getType(slot)) {
                case INTEGER -> slot == keySlot ? pointIndex % rowsPerInstant : random >>> 44;
                case BOOLEAN -> random & 1;
                case DOUBLE -> Double.doubleToRawLongBits((random >>> 11) * 0x1.0p-53);
                case STRING, BINARY ->
                    slot == constantSlot
                            ? Row.packSlice(TEXT_OFFSETS + stringBytes, CONSTANT_TEXT.length)
                            : Row.packSlice((int) random & (TEXT_OFFSETS - 1), stringBytes);
            };
        }
        return new Row(series, time, layout, slots, text);
    }
}
