package dev.millrace.streams.kstream;

import dev.millrace.streams.internal.core.Durations;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One window for each distinct set of a key's records that lie within a time difference of each other. A window holds
 * both its ends.
 */
public final class SlidingWindows {
    private final long sizeMs;
    private final long graceMs;

    private SlidingWindows(long sizeMs, long graceMs) {
        this.sizeMs = sizeMs;
        this.graceMs = graceMs;
    }

    /** Windows that drop a record as soon as time has passed their end. */
    public static SlidingWindows ofTimeDifferenceWithNoGrace(Duration timeDifference) {
        return ofTimeDifferenceAndGrace(timeDifference, Duration.ZERO);
    }

    /**
     * Windows that accept records for so long after their end.
     *
     * @throws IllegalArgumentException if either is negative
     */
    public static SlidingWindows ofTimeDifferenceAndGrace(Duration timeDifference, Duration afterWindowEnd) {
        return new SlidingWindows(
                Durations.millis(timeDifference, "The time difference", 0),
                Durations.millis(afterWindowEnd, "The grace period", 0));
    }

    /** The time from a window's start to its end, in milliseconds. */
    public long timeDifferenceMs() {
        return sizeMs;
    }

    /** The grace period, in milliseconds. */
    public long gracePeriodMs() {
        return graceMs;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SlidingWindows that && sizeMs == that.sizeMs && graceMs == that.graceMs;
    }

    @Override
    public int hashCode() {
        return Objects.hash(sizeMs, graceMs);
    }

    @Override
    public String toString() {
        return "SlidingWindows{sizeMs=%d, graceMs=%d}".formatted(sizeMs, graceMs);
    }
}
