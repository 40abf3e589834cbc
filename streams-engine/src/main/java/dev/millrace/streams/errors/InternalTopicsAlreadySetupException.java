package dev.millrace.streams.errors;

/** The internal topics exist already. */
public class InternalTopicsAlreadySetupException extends StreamsException {
    /** With a message. */
    public InternalTopicsAlreadySetupException(String message) {
        super(message);
    }
}
