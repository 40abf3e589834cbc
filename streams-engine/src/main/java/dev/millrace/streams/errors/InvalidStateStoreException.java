package dev.millrace.streams.errors;

/** A store cannot be used now. A query may succeed later, once a rebalance or a restore is over. */
public class InvalidStateStoreException extends StreamsException {
    /** With a message. */
    public InvalidStateStoreException(String message) {
        super(message);
    }

    /** With a message and a cause. */
    public InvalidStateStoreException(String message, Throwable cause) {
        super(message, cause);
    }

    /** With a cause. */
    public InvalidStateStoreException(Throwable cause) {
        super(cause);
    }
}
