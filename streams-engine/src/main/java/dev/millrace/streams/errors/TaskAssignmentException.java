package dev.millrace.streams.errors;

/** The tasks cannot be shared out. */
public class TaskAssignmentException extends StreamsException {
    /** With a message. */
    public TaskAssignmentException(String message) {
        super(message);
    }

    /** With a message and a cause. */
    public TaskAssignmentException(String message, Throwable cause) {
        super(message, cause);
    }

    /** With a cause. */
    public TaskAssignmentException(Throwable cause) {
        super(cause);
    }
}
