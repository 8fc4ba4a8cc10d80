package io.tablestoresync.emulator;

/** Keeps an injected fault active until closed. */
public interface Registration extends AutoCloseable {
    @Override
    void close();
}
