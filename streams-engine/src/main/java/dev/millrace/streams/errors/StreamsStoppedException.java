package dev.millrace.streams.errors;

/** A store was queried after the application stopped. */
public class StreamsStoppedException extends InvalidStateStoreException {
    /** With a message. */
    public StreamsStoppedException(String message) {
        super(message);
    }

    /** With a message and a cause. */
    public StreamsStoppedException(String message, Throwable cause) {
        super(message, cause);
    }
}
