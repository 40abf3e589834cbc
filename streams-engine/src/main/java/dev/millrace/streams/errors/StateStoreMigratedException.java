package dev.millrace.streams.errors;

/** The store has moved to another instance. */
public class StateStoreMigratedException extends InvalidStateStoreException {
    /** With a message. */
    public StateStoreMigratedException(String message) {
        super(message);
    }

    /** With a message and a cause. */
    public StateStoreMigratedException(String message, Throwable cause) {
        super(message, cause);
    }
}
