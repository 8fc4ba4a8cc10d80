package io.tablestoresync.worker.engine.task;

import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.ServiceException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The service no longer accepts a unit's page token, so the unit has to start over. */
public final class TokenRejectedException extends RuntimeException {
    private TokenRejectedException(ServiceException cause) {
        super("The service rejected its own page tokens. " + cause.getMessage());
    }

    /** The error for an expired token is undocumented, so any rejection of a request with a token counts. */
    static <T> T translate(@Nullable String token, Supplier<T> read) {
        try {
            return read.get();
        } catch (ServiceException e) {
            if (token != null && (e.getKind() == ErrorKind.INVALID || e.getKind() == ErrorKind.REJECTED)) {
                throw new TokenRejectedException(e);
            }
            throw e;
        }
    }
}
