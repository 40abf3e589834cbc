package dev.millrace.streams.simulator;

import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.kstream.KStream;

/** A part of the simulated application, which writes a topic of its name, and what must be true of it. */
interface Subject {
    /** Adds it below the stream, whose values are the inputs' ids. */
    void build(StreamsBuilder builder, KStream<String, String> stream, String name, Simulation run);

    /** Makes the check of one task. */
    Check check(Simulation run);

    /** Each method gives what is wrong, or null. */
    interface Check {
        /** Takes the task's output, as it is committed. */
        String output(Log.Entry entry, Audit.Task task);

        /** Takes the changelog of the store that has the subject's name, as it is committed. */
        default void logged(Log.Entry entry) {}

        /** Compares all so far with the input that is now committed. */
        String verify(Audit.Task task);
    }
}
