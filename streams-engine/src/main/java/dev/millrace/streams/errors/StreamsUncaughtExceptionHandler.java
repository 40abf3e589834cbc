package dev.millrace.streams.errors;

/** Decides what follows when an exception ends a thread. That thread calls it, after it has dropped its uncommitted work. */
@FunctionalInterface
public interface StreamsUncaughtExceptionHandler {
    /** Chooses the response. */
    StreamThreadExceptionResponse handle(Throwable exception);

    /** What can follow. */
    enum StreamThreadExceptionResponse {
        /** A new thread goes on from the last commit. */
        REPLACE_THREAD,
        /** This instance stops. It is the default. */
        SHUTDOWN_CLIENT,
        /** Every instance of the application stops. */
        SHUTDOWN_APPLICATION
    }
}
