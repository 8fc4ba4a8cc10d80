package io.tablestoresync.emulator.cli;

import static com.google.common.base.Preconditions.checkArgument;

import io.tablestoresync.emulator.service.TablePath;
import io.tablestoresync.emulator.synthetic.DataProfile;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The argument {@code INSTANCE/TABLE[=ROWS][:PROFILE]}. */
record TableSpec(TablePath path, OptionalLong rowCount, DataProfile profile) {
    private static final Pattern PATTERN = Pattern.compile("([^=:]+)(?:=(\\d+))?(?::(.+))?");

    static TableSpec parse(String text) {
        Matcher match = PATTERN.matcher(text);
        checkArgument(match.matches(), "expected INSTANCE/TABLE[=ROWS][:PROFILE] but got '%s'", text);
        String rowCount = match.group(2);
        String profile = match.group(3);
        return new TableSpec(
                TablePath.parse(match.group(1)),
                rowCount == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(rowCount)),
                profile == null ? DataProfile.STANDARD : DataProfile.parse(profile));
    }

    long requireRowCount() {
        return rowCount.orElseThrow(
                () -> new IllegalArgumentException(path + " needs a row count, as in " + path + "=1000"));
    }
}
