package dev.millrace.streams.internal.core;

/** A time that an operator keeps across restarts. It is committed with the input offsets, unless it is negative. */
public final class Mark {
    /** Starts the name of a mark that is left out if a task has more than fit into its offsets. */
    public static final String DISPENSABLE = "~";

    public long value = -1;

    /** The value at the task's last commit. */
    public long committed = -1;
}
