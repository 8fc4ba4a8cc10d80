package io.tablestoresync.api.resolve;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes in Kubernetes' notation, such as 20Mi or 1.5G. */
final class ByteSizes {
    private static final Pattern SIZE = Pattern.compile("([0-9]{1,15}(?:\\.[0-9]{1,6})?)(?:([kKMGT])(i?))?");

    private ByteSizes() {}

    static long parse(String field, String text) {
        Matcher size = SIZE.matcher(text.strip());
        if (size.matches()) {
            int power = size.group(2) == null ? 0 : "KMGT".indexOf(size.group(2).toUpperCase(Locale.ROOT)) + 1;
            BigDecimal unit =
                    BigDecimal.valueOf("i".equals(size.group(3)) ? 1024 : 1000).pow(power);
            double bytes = new BigDecimal(size.group(1)).multiply(unit).doubleValue();
            if (bytes >= 1) {
                return (long) bytes;
            }
        }
        throw new InvalidSpecException(
                field, "'%s' is not a size of at least 1 byte; use a value such as 500k or 20Mi".formatted(text));
    }
}
