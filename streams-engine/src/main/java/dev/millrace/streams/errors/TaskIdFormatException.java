package dev.millrace.streams.errors;

/** A text is not a task id. */
public class TaskIdFormatException extends StreamsException {
    /** With a message. */
    public TaskIdFormatException(String message) {
        super(message);
    }

    /** With a message and a cause. */
    public TaskIdFormatException(String message, Throwable cause) {
        super(message, cause);
    }

    /** With a cause. */
    public TaskIdFormatException(Throwable cause) {
        super(cause);
    }
}
