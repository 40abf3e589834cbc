package dev.millrace.streams.errors;

/** Decides what follows when an exception ends a thread. That thread calls it, after it has dropped its uncommitted work. */
@FunctionalInterface
public interface StreamsUncaughtExceptionHandler {
    /** Chooses the response. */
    StreamThreadExceptionResponse handle(Throwable exception);

    /** What can follow. */
    enum StreamThreadExceptionResponse {
        /** A new thread goes on from the last commit. */
        REPLACE_THREAD(0, "REPLACE_THREAD"),
        /** This instance stops. It is the default. */
        SHUTDOWN_CLIENT(1, "SHUTDOWN_KAFKA_STREAMS_CLIENT"),
        /** Every instance of the application stops. */
        SHUTDOWN_APPLICATION(2, "SHUTDOWN_KAFKA_STREAMS_APPLICATION");

        /** The constant's long name. */
        public final String name;

        /** The constant's number. */
        public final int id;

        StreamThreadExceptionResponse(int id, String name) {
            this.id = id;
            this.name = name;
        }
    }
}
