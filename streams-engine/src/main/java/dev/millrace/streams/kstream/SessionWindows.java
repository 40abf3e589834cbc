package dev.millrace.streams.kstream;

import dev.millrace.streams.internal.core.Durations;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Windows that grow for as long as a key's records follow each other within a gap. They hold both their ends. */
public final class SessionWindows {
    private final long gapMs;
    private final long graceMs;

    private SessionWindows(long gapMs, long graceMs) {
        this.gapMs = gapMs;
        this.graceMs = graceMs;
    }

    /** Sessions that close as soon as time is more than the gap past their end. */
    public static SessionWindows ofInactivityGapWithNoGrace(Duration inactivityGap) {
        return ofInactivityGapAndGrace(inactivityGap, Duration.ZERO);
    }

    /**
     * Sessions that accept records for so much longer.
     *
     * @throws IllegalArgumentException if either is negative
     */
    public static SessionWindows ofInactivityGapAndGrace(Duration inactivityGap, Duration afterWindowEnd) {
        return new SessionWindows(
                Durations.millis(inactivityGap, "A session's gap", 0),
                Durations.millis(afterWindowEnd, "The grace period", 0));
    }

    /** The grace period, in milliseconds. */
    public long gracePeriodMs() {
        return graceMs;
    }

    /** The gap, in milliseconds. */
    public long inactivityGap() {
        return gapMs;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SessionWindows that && gapMs == that.gapMs && graceMs == that.graceMs;
    }

    @Override
    public int hashCode() {
        return Objects.hash(gapMs, graceMs);
    }

    @Override
    public String toString() {
        return "SessionWindows{gapMs=%d, graceMs=%d}".formatted(gapMs, graceMs);
    }
}
