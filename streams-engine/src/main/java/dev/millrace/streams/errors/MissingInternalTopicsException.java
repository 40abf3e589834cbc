package dev.millrace.streams.errors;

import java.util.List;

/** Some internal topics do not exist. */
public class MissingInternalTopicsException extends StreamsException {
    private final transient List<String> topics;

    /** With a message and the topics. */
    public MissingInternalTopicsException(String message, List<String> topics) {
        super(message);
        this.topics = List.copyOf(topics);
    }

    /** The topics that are missing. */
    public List<String> topics() {
        return topics;
    }
}
