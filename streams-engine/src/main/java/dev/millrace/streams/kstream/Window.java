package dev.millrace.streams.kstream;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A span of event time. Its kind decides whether the end belongs to it. */
public abstract class Window {
    /** The start, in milliseconds since the epoch. */
    protected final long startMs;

    /** The end, in milliseconds since the epoch. */
    protected final long endMs;

    /**
     * Makes a window.
     *
     * @throws IllegalArgumentException if the start is negative or after the end
     */
    public Window(long startMs, long endMs) {
        if (startMs < 0 || endMs < startMs) {
            throw new IllegalArgumentException(
                    "A window needs 0 <= start <= end, but runs from %d to %d.".formatted(startMs, endMs));
        }
        this.startMs = startMs;
        this.endMs = endMs;
    }

    /** The start, in milliseconds since the epoch. */
    public long start() {
        return startMs;
    }

    /** The end, in milliseconds since the epoch. */
    public long end() {
        return endMs;
    }

    /** The start. */
    public Instant startTime() {
        return Instant.ofEpochMilli(startMs);
    }

    /** The end. */
    public Instant endTime() {
        return Instant.ofEpochMilli(endMs);
    }

    /** Whether the two windows, which are of one kind, have an instant in common. */
    public abstract boolean overlap(Window other);

    @Override
    @SuppressWarnings("EqualsGetClass") // Windows of different kinds differ in whether they hold their end.
    public boolean equals(@Nullable Object other) {
        return other != null
                && getClass() == other.getClass()
                && startMs == ((Window) other).startMs
                && endMs == ((Window) other).endMs;
    }

    @Override
    public int hashCode() {
        return 31 * Long.hashCode(startMs) + Long.hashCode(endMs);
    }

    @Override
    public String toString() {
        return "Window{startMs=" + startMs + ", endMs=" + endMs + "}";
    }
}
