package dev.millrace.streams.errors;

import org.jspecify.annotations.Nullable;

/** A named topology does not exist. */
public class UnknownTopologyException extends StreamsException {
    /** With a message and the name. */
    public UnknownTopologyException(String message, String namedTopology) {
        this(message, null, namedTopology);
    }

    /** With a message, a cause and the name. */
    public UnknownTopologyException(String message, @Nullable Throwable cause, String namedTopology) {
        super(message + " There is no topology \"" + namedTopology + "\".", cause);
    }
}
