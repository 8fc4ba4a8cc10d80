package io.tablestoresync.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.joran.JoranConfigurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.joran.spi.JoranException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LoggingTest {
    @Test
    void logsTextByDefaultAndJsonOnRequest() throws JoranException, IOException {
        assertThat(formatLogEvent(Map.of())).endsWith(" INFO  ROOT: said \"hello\"\n");
        assertThat(new ObjectMapper()
                        .readTree(formatLogEvent(Map.of("TABLESTORE_SYNC_LOG_FORMAT", "json")))
                        .get("formattedMessage")
                        .asText())
                .isEqualTo("said \"hello\"");
    }

    @Test
    void readsLogLevelFromEnvironment() throws JoranException {
        String name = Main.class.getName();

        assertThat(configureLogging(Map.of()).getLogger(name).getEffectiveLevel())
                .isEqualTo(Level.INFO);
        assertThat(configureLogging(Map.of("TABLESTORE_SYNC_LOG_LEVEL", "debug"))
                        .getLogger(name)
                        .getEffectiveLevel())
                .isEqualTo(Level.DEBUG);
    }

    private static LoggerContext configureLogging(Map<String, String> variables) throws JoranException {
        LoggerContext context = new LoggerContext();
        context.setMDCAdapter(new LogbackMDCAdapter());
        variables.forEach(context::putProperty);
        JoranConfigurator configurator = new JoranConfigurator();
        configurator.setContext(context);
        configurator.doConfigure(Main.class.getResource("/logback.xml"));
        return context;
    }

    private static String formatLogEvent(Map<String, String> variables) throws JoranException {
        var root = configureLogging(variables).getLogger("ROOT");
        var console = (ConsoleAppender<ILoggingEvent>) root.getAppender("console");
        var event = new LoggingEvent("", root, Level.INFO, "said {}", null, new Object[] {"\"hello\""});
        return new String(console.getEncoder().encode(event), UTF_8);
    }
}
