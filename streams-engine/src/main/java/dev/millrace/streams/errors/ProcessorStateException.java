package dev.millrace.streams.errors;

/** Local state cannot be read or written. */
public class ProcessorStateException extends StreamsException {
    /** With a message. */
    public ProcessorStateException(String message) {
        super(message);
    }

    /** With a message and a cause. */
    public ProcessorStateException(String message, Throwable cause) {
        super(message, cause);
    }

    /** With a cause. */
    public ProcessorStateException(Throwable cause) {
        super(cause);
    }
}
