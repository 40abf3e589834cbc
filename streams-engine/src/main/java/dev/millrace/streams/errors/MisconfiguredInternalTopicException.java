package dev.millrace.streams.errors;

/** An internal topic exists, but does not fit the topology. */
public class MisconfiguredInternalTopicException extends StreamsException {
    /** With a message. */
    public MisconfiguredInternalTopicException(String message) {
        super(message);
    }
}
