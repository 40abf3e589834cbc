package dev.millrace.streams.errors;

/** The store has closed for good. */
public class StateStoreNotAvailableException extends InvalidStateStoreException {
    /** With a message. */
    public StateStoreNotAvailableException(String message) {
        super(message);
    }

    /** With a message and a cause. */
    public StateStoreNotAvailableException(String message, Throwable cause) {
        super(message, cause);
    }
}
