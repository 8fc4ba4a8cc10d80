package io.tablestoresync.operator.status;

import com.google.common.base.CaseFormat;

/** Formats enum constants as they are written in manifests. */
public final class EnumNames {
    private EnumNames() {}

    public static String toUpperCamel(Enum<?> value) {
        return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, value.name());
    }
}
