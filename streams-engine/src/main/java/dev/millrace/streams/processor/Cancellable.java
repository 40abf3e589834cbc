package dev.millrace.streams.processor;

/** A scheduled punctuator. */
@FunctionalInterface
public interface Cancellable {
    /** Stops further calls. */
    void cancel();
}
