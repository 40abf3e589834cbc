package dev.millrace.streams.errors;

/** A store cannot be queried until a rebalance is over. */
public class StreamsRebalancingException extends InvalidStateStoreException {
    /** With a message. */
    public StreamsRebalancingException(String message) {
        super(message);
    }

    /** With a message and a cause. */
    public StreamsRebalancingException(String message, Throwable cause) {
        super(message, cause);
    }
}
