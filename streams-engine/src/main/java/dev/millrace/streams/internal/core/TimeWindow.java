package dev.millrace.streams.internal.core;

import dev.millrace.streams.kstream.Window;

/** A window that holds its start and not its end. */
public final class TimeWindow extends Window {
    public TimeWindow(long startMs, long endMs) {
        super(startMs, endMs);
    }

    /** The window of this size, cut off at the end of time. */
    public static TimeWindow ofSize(long startMs, long sizeMs) {
        return new TimeWindow(startMs, startMs + sizeMs < 0 ? Long.MAX_VALUE : startMs + sizeMs);
    }

    @Override
    public boolean overlap(Window other) {
        return startMs < other.end() && other.start() < endMs;
    }

    /** The start of the first window that holds the timestamp, where windows start at each multiple of the advance. */
    public static long firstStart(long timestamp, long sizeMs, long advanceMs) {
        return Math.max(0, timestamp - sizeMs + advanceMs) / advanceMs * advanceMs;
    }
}
