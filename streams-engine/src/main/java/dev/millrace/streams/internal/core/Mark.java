package dev.millrace.streams.internal.core;

/** A time that an operator keeps across restarts. It is committed with the input offsets, unless it is negative. */
public final class Mark {
    public long value = -1;
}
