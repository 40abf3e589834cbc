package dev.millrace.streams.kstream;

import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.core.UnlimitedWindow;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One window for each key, which starts at a given time and never ends. */
public final class UnlimitedWindows extends Windows<UnlimitedWindow> {
    /** Earlier records are in no window. */
    public final long startMs;

    private UnlimitedWindows(long startMs) {
        this.startMs = startMs;
    }

    /** The window that starts at the epoch. */
    public static UnlimitedWindows of() {
        return new UnlimitedWindows(0);
    }

    /**
     * The window that starts at this time.
     *
     * @throws IllegalArgumentException if it is before the epoch
     */
    public UnlimitedWindows startOn(Instant start) {
        long millis = Durations.millis(start, "A window's start");
        if (millis < 0) {
            throw new IllegalArgumentException("A window cannot start before the epoch, as at " + start + ".");
        }
        return new UnlimitedWindows(millis);
    }

    @Override
    public Map<Long, UnlimitedWindow> windowsFor(long timestamp) {
        return timestamp < startMs ? Map.of() : Map.of(startMs, new UnlimitedWindow(startMs));
    }

    @Override
    public long size() {
        return Long.MAX_VALUE;
    }

    @Override
    public long gracePeriodMs() {
        return NO_GRACE_PERIOD;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof UnlimitedWindows that && startMs == that.startMs;
    }

    @Override
    public int hashCode() {
        return Objects.hash(startMs);
    }

    @Override
    public String toString() {
        return "UnlimitedWindows{startMs=%d}".formatted(startMs);
    }
}
