package dev.millrace.streams.errors;

/** A topic that the topology reads does not exist. */
public class MissingSourceTopicException extends StreamsException {
    /** With a message. */
    public MissingSourceTopicException(String message) {
        super(message);
    }
}
