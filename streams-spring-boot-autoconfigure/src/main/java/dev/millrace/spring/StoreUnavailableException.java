package dev.millrace.spring;

import org.jspecify.annotations.Nullable;

/** A store cannot answer in full now. The web layer turns this into 503 with {@code Retry-After}. */
public class StoreUnavailableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Says why. */
    public StoreUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
