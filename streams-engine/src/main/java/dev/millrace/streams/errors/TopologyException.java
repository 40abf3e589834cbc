package dev.millrace.streams.errors;

/** The topology cannot be built or run as it is written. */
public class TopologyException extends StreamsException {
    private static final String PREFIX = "Invalid topology: ";

    /** With a message. */
    public TopologyException(String message) {
        super(PREFIX + message);
    }

    /** With a message and a cause. */
    public TopologyException(String message, Throwable cause) {
        super(PREFIX + message, cause);
    }

    /** With a cause. */
    public TopologyException(Throwable cause) {
        super(cause);
    }
}
