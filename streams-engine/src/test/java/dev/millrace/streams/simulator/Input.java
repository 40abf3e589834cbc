package dev.millrace.streams.simulator;

/**
 * One record of a run's input, or one tick of a punctuator. Its timestamp is its own, so a record can be traced through
 * any topic by that.
 *
 * @param key as the stores see it, after any repartition
 * @param heavy whether its value in a store is more than one step may write under a small budget
 */
record Input(int id, String key, long time, Action action, boolean heavy) {
    /** The keys are single letters from "a", and what is made of a key starts with it. */
    static final int KEYS = 6;

    enum Action {
        APPEND,
        DELETE,
        /** Appends, and reads the whole store. */
        SCAN,
        /** Deletes what there is, or else appends. */
        TOGGLE
    }

    static String key(int number) {
        return String.valueOf((char) ('a' + number));
    }

    static int partitionOf(String key, int partitions) {
        return (key.charAt(0) - 'a') % partitions;
    }
}
