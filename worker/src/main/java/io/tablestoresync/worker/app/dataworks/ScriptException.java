package io.tablestoresync.worker.app.dataworks;

/** A script that cannot be imported. The message names the parameter, and never includes an access key. */
public final class ScriptException extends RuntimeException {
    ScriptException(String message) {
        super(message);
    }
}
