package dev.millrace.streams.errors;

/** The partition that was asked for is not on this instance. */
public class InvalidStateStorePartitionException extends InvalidStateStoreException {
    /** With a message. */
    public InvalidStateStorePartitionException(String message) {
        super(message);
    }

    /** With a message and a cause. */
    public InvalidStateStorePartitionException(String message, Throwable cause) {
        super(message, cause);
    }
}
