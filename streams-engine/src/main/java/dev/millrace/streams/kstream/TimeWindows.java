package dev.millrace.streams.kstream;

import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.core.TimeWindow;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tumbling windows, or hopping ones with {@link #advanceBy}. They are aligned to the epoch, and hold their start but
 * not their end.
 */
public final class TimeWindows extends Windows<TimeWindow> {
    /** The length of a window. */
    public final long sizeMs;

    /** The time between the starts of two windows. */
    public final long advanceMs;

    private final long graceMs;

    private TimeWindows(long sizeMs, long advanceMs, long graceMs) {
        this.sizeMs = sizeMs;
        this.advanceMs = advanceMs;
        this.graceMs = graceMs;
    }

    /** Tumbling windows that drop a record as soon as time has passed their end. */
    public static TimeWindows ofSizeWithNoGrace(Duration size) {
        return ofSizeAndGrace(size, Duration.ZERO);
    }

    /**
     * Tumbling windows that accept records for so long after their end.
     *
     * @throws IllegalArgumentException if the size is under a millisecond or the grace is negative
     */
    public static TimeWindows ofSizeAndGrace(Duration size, Duration afterWindowEnd) {
        long sizeMs = Durations.millis(size, "A window's size", 1);
        return new TimeWindows(sizeMs, sizeMs, Durations.millis(afterWindowEnd, "The grace period", 0));
    }

    /**
     * Windows of the same size that start this often, and so overlap.
     *
     * @throws IllegalArgumentException unless the advance is from a millisecond to the size
     */
    public TimeWindows advanceBy(Duration advance) {
        long millis = Durations.millis(advance, "A window's advance", 1);
        if (millis > sizeMs) {
            throw new IllegalArgumentException(
                    "An advance of %d ms would leave gaps between windows of %d ms. Use at most the size."
                            .formatted(millis, sizeMs));
        }
        return new TimeWindows(sizeMs, millis, graceMs);
    }

    @Override
    public Map<Long, TimeWindow> windowsFor(long timestamp) {
        Map<Long, TimeWindow> windows = new LinkedHashMap<>();
        for (long start = TimeWindow.firstStart(timestamp, sizeMs, advanceMs);
                start >= 0 && start <= timestamp;
                start += advanceMs) {
            windows.put(start, TimeWindow.ofSize(start, sizeMs));
        }
        return windows;
    }

    @Override
    public long size() {
        return sizeMs;
    }

    @Override
    public long gracePeriodMs() {
        return graceMs;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TimeWindows that
                && sizeMs == that.sizeMs
                && advanceMs == that.advanceMs
                && graceMs == that.graceMs;
    }

    @Override
    public int hashCode() {
        return Objects.hash(sizeMs, advanceMs, graceMs);
    }

    @Override
    public String toString() {
        return "TimeWindows{sizeMs=%d, advanceMs=%d, graceMs=%d}".formatted(sizeMs, advanceMs, graceMs);
    }
}
