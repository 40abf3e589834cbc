package dev.millrace.streams.errors;

/** The topology has no store of that name. */
public class UnknownStateStoreException extends InvalidStateStoreException {
    /** With a message. */
    public UnknownStateStoreException(String message) {
        super(message);
    }

    /** With a message and a cause. */
    public UnknownStateStoreException(String message, Throwable cause) {
        super(message, cause);
    }
}
