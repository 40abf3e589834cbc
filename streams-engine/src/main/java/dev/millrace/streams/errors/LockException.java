package dev.millrace.streams.errors;

/** A state directory is held by someone else. */
public class LockException extends StreamsException {
    /** With a message. */
    public LockException(String message) {
        super(message);
    }

    /** With a message and a cause. */
    public LockException(String message, Throwable cause) {
        super(message, cause);
    }

    /** With a cause. */
    public LockException(Throwable cause) {
        super(cause);
    }
}
