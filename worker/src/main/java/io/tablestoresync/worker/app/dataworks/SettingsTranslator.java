package io.tablestoresync.worker.app.dataworks;

import com.google.common.math.LongMath;
import io.tablestoresync.api.spec.ErrorLimit;
import io.tablestoresync.api.spec.Limits;
import java.math.BigDecimal;
import java.util.Optional;

/** Translates a script's rate limits and error limit. */
record SettingsTranslator(ScriptSections sections, YamlBuilder spec) {
    void translate() {
        ScriptNode setting = sections.setting();
        setting.ignore(IgnoreCause.PLATFORM, "locale", "executeMode", "failoverEnable");
        setting.ignore(IgnoreCause.PLATFORM, "jvmOption", "keyVersion", "timeZone");
        translateSpeed();
        translateErrorLimit(setting.get("errorLimit"));
    }

    private void translateSpeed() {
        ScriptNode speed = sections.setting().get("speed");
        speed.ignore(IgnoreCause.TUNING, "channel", "concurrent", "dmu", "batchSize");
        sections.channel().get("speed").ignore(IgnoreCause.TUNING, "channel");
        Optional<String> bytes = readRateLimit("byte").map(Object::toString);
        Optional<BigDecimal> megabytes = speed.get("mbps").getNumber().filter(rate -> rate.signum() > 0);
        if (megabytes.isPresent()
                && (speed.get("throttle").isTrue() || !speed.get("throttle").isSet())) {
            speed.ignore(IgnoreCause.NO_EFFECT, "byte");
            bytes = Optional.of(megabytes.get().stripTrailingZeros().toPlainString() + "Mi");
        } else {
            speed.ignore(IgnoreCause.NO_EFFECT, "throttle", "mbps");
        }
        Optional<Long> rows = readRateLimit("record");
        if (rows.isPresent() || bytes.isPresent()) {
            spec.put("limits", new Limits(rows.orElse(null), bytes.orElse(null), null));
        }
    }

    /** Returns the job's rate limit, or else the per-channel limit multiplied by the channel count. */
    private Optional<Long> readRateLimit(String unit) {
        ScriptNode speed = sections.setting().get("speed");
        Optional<Long> channelRate =
                readPositive(sections.channel().get("speed").get(unit));
        return readPositive(speed.get(unit))
                .or(() -> channelRate.map(rate -> LongMath.saturatedMultiply(
                        rate, readPositive(speed.get("channel")).orElse(1L))));
    }

    private void translateErrorLimit(ScriptNode limit) {
        if (!limit.isObject() && limit.getNumber().isPresent()) {
            putZeroErrorLimit("a number, which DataX ignores");
            return;
        }
        Optional<Long> rows = limit.get("record").getLong();
        Optional<BigDecimal> fraction = limit.get("percentage").getNumber();
        if (rows.isPresent()) {
            limit.ignore(IgnoreCause.NO_EFFECT, "percentage");
            spec.put("errorLimit", new ErrorLimit(rows.get(), null, null));
        } else if (fraction.isPresent()) {
            boolean outOfRange = fraction.get().signum() < 0 || fraction.get().compareTo(BigDecimal.ONE) > 0;
            limit.get("percentage").rejectIf(outOfRange, "must be a fraction from 0 to 1");
            double percent = fraction.get().movePointRight(2).doubleValue();
            spec.put("errorLimit", new ErrorLimit(null, percent, null));
        } else {
            putZeroErrorLimit("empty");
        }
    }

    private void putZeroErrorLimit(String scriptLimit) {
        spec.addComment("The script's errorLimit is " + scriptLimit + ", so it succeeds regardless of rejected rows."
                + " In this manifest one rejected row fails the run.");
        spec.put("errorLimit", ErrorLimit.NONE);
    }

    private static Optional<Long> readPositive(ScriptNode number) {
        return number.getLong().filter(value -> value > 0);
    }
}
