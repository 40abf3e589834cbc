package dev.millrace.streams.errors;

/** A task has moved to another thread. The engine recovers from that by itself, so only programs throw this. */
public class TaskMigratedException extends StreamsException {
    /** With a message. */
    public TaskMigratedException(String message) {
        super(message);
    }

    /** With a message and a cause. */
    public TaskMigratedException(String message, Throwable cause) {
        super(message, cause);
    }
}
