package io.tablestoresync.worker.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.event.Level;

class LogLevelTest {
    private final List<Level> levels = new ArrayList<>();
    private final StringWriter err = new StringWriter();

    @ParameterizedTest
    @CsvSource({
        "run --help, , WARN",
        "run --help, '', WARN",
        "pod run --help, , INFO",
        "selftest --help, , INFO",
        "pod run --help, Error, ERROR",
        "run --help, debug, DEBUG",
        "run --help --log-level INFO, debug, INFO",
        "--log-level info run --help, invalid, INFO"
    })
    void prefersOptionToVariableToDefault(String arguments, String variable, Level expected) {
        assertThat(runCli(arguments, variable)).isZero();
        assertThat(levels).containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource({"completion --log-level trace, , --log-level", "completion, trace, TABLESTORE_SYNC_LOG_LEVEL"})
    void rejectsUnknownLevel(String arguments, String variable, String setting) {
        assertThat(runCli(arguments, variable)).isEqualTo(Main.EXIT_BAD_INPUT);
        assertThat(err.toString()).startsWith("Error: " + setting + " must be debug, info, warn or error, not 'trace'");
    }

    private int runCli(String arguments, String variable) {
        return Main.createCommandLine(
                        variable == null ? Map.of() : Map.of(Main.LOG_LEVEL_VARIABLE, variable), levels::add)
                .setOut(new PrintWriter(new StringWriter()))
                .setErr(new PrintWriter(err))
                .execute(arguments.split(" "));
    }
}
