package dev.millrace.streams.processor;

/** A callback that a processor schedules. It runs on the task's thread, between records. */
@FunctionalInterface
public interface Punctuator {
    /** Runs with the current time of its clock, not the time at which it was due. */
    void punctuate(long timestamp);
}
