package io.tablestoresync.worker.app.log;

import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.NOPLogger;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/** The worker's SLF4J back end. A logging framework with JSON output would slow down every start. */
public final class LogProvider implements SLF4JServiceProvider {
    /** Discards the output of libraries, which can contain rows or credentials. */
    @Override
    public ILoggerFactory getLoggerFactory() {
        return name -> name.startsWith("io.tablestoresync.") ? new KeyValueLogger() : NOPLogger.NOP_LOGGER;
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return new BasicMarkerFactory();
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return new NOPMDCAdapter();
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0";
    }

    @Override
    public void initialize() {}
}
