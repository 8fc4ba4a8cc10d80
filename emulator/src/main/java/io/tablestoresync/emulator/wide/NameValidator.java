package io.tablestoresync.emulator.wide;

import static io.tablestoresync.emulator.service.ServiceException.invalidParameter;

import com.google.common.base.Utf8;
import java.util.regex.Pattern;

/** Validates the names of wide tables, their indexes and their columns. */
final class NameValidator {
    private static final int MAX_BYTES = 255;
    private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_]\\w{0,254}");

    private NameValidator() {}

    static String checkTableName(String name) {
        return requireValid("table", name, IDENTIFIER.matcher(name).matches());
    }

    /** For the key columns and defined columns of a new table. */
    static String checkDeclaredColumnName(String name) {
        return requireValid("column", name, IDENTIFIER.matcher(name).matches());
    }

    /** The service accepts far more than it documents, including Chinese, spaces, quotes and line breaks. */
    static String checkColumnName(String name) {
        return requireValid(
                "column", name, !name.isEmpty() && name.charAt(0) != '#' && Utf8.encodedLength(name) <= MAX_BYTES);
    }

    private static String requireValid(String kind, String name, boolean valid) {
        if (!valid) {
            throw invalidParameter("Invalid " + kind + " name: '" + name + "'.");
        }
        return name;
    }
}
