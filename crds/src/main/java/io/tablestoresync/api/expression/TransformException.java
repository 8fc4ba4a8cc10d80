package io.tablestoresync.api.expression;

/** A row cannot be transformed. The message never contains a row value. */
public final class TransformException extends Exception {
    public TransformException(String message) {
        super(message, null, false, false);
    }
}
