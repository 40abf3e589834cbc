package dev.millrace.streams.kstream;

import dev.millrace.streams.internal.core.Durations;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How far apart in time two streams' records may be and still join. Both bounds are inclusive. */
public class JoinWindows extends Windows<Window> {
    /** How much older than the left record the right one may be. */
    public final long beforeMs;

    /** How much newer than the left record the right one may be. */
    public final long afterMs;

    private final long graceMs;

    /** Copies. */
    protected JoinWindows(JoinWindows other) {
        this(other.beforeMs, other.afterMs, other.graceMs);
    }

    private JoinWindows(long beforeMs, long afterMs, long graceMs) {
        if (beforeMs + afterMs < 0) {
            throw new IllegalArgumentException(
                    "No record can be at most %d ms before another and at most %d ms after it. Widen the window."
                            .formatted(beforeMs, afterMs));
        }
        this.beforeMs = beforeMs;
        this.afterMs = afterMs;
        this.graceMs = graceMs;
    }

    /**
     * Joins records that are this close, and keeps them for so much longer, for partners that arrive out of order.
     *
     * @throws IllegalArgumentException if either is negative
     */
    public static JoinWindows ofTimeDifferenceAndGrace(Duration timeDifference, Duration afterWindowEnd) {
        long millis = Durations.millis(timeDifference, "The time difference", 0);
        return new JoinWindows(millis, millis, Durations.millis(afterWindowEnd, "The grace period", 0));
    }

    /** Joins records that are this close. */
    public static JoinWindows ofTimeDifferenceWithNoGrace(Duration timeDifference) {
        return ofTimeDifferenceAndGrace(timeDifference, Duration.ZERO);
    }

    /** Sets {@link #beforeMs}. If it is negative, the right record must be at least that much newer. */
    public JoinWindows before(Duration timeDifference) {
        return new JoinWindows(Durations.millis(timeDifference, "The time before", -Long.MAX_VALUE), afterMs, graceMs);
    }

    /** Sets {@link #afterMs}. If it is negative, the right record must be at least that much older. */
    public JoinWindows after(Duration timeDifference) {
        return new JoinWindows(beforeMs, Durations.millis(timeDifference, "The time after", -Long.MAX_VALUE), graceMs);
    }

    /** Refused: these windows belong to a pair of records, and cannot be used to aggregate. */
    @Override
    public Map<Long, Window> windowsFor(long timestamp) {
        throw new UnsupportedOperationException(
                "JoinWindows are for joins. Aggregate by TimeWindows or SlidingWindows.");
    }

    @Override
    public long size() {
        return beforeMs + afterMs;
    }

    @Override
    public long gracePeriodMs() {
        return graceMs;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof JoinWindows that
                && beforeMs == that.beforeMs
                && afterMs == that.afterMs
                && graceMs == that.graceMs;
    }

    @Override
    public int hashCode() {
        return Objects.hash(beforeMs, afterMs, graceMs);
    }

    @Override
    public String toString() {
        return "JoinWindows{beforeMs=%d, afterMs=%d, graceMs=%d}".formatted(beforeMs, afterMs, graceMs);
    }
}
