package dev.millrace.streams.errors;

/** A store was queried before the application started. */
public class StreamsNotStartedException extends InvalidStateStoreException {
    /** With a message. */
    public StreamsNotStartedException(String message) {
        super(message);
    }

    /** With a message and a cause. */
    public StreamsNotStartedException(String message, Throwable cause) {
        super(message, cause);
    }
}
