package dev.millrace.streams.internal.core;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Checks the durations and instants that users pass. */
public final class Durations {
    private Durations() {}

    /** The duration in milliseconds, which must be at least the minimum. */
    public static long millis(@Nullable Duration duration, String what, long minimum) {
        if (duration == null
                || duration.compareTo(Duration.ofMillis(minimum)) < 0
                || duration.compareTo(Duration.ofMillis(Long.MAX_VALUE)) > 0) {
            throw new IllegalArgumentException(
                    "%s must be from %d to Long.MAX_VALUE milliseconds, but is %s.".formatted(what, minimum, duration));
        }
        return duration.toMillis();
    }

    public static long millis(@Nullable Instant instant, String what) {
        if (instant == null
                || instant.isBefore(Instant.ofEpochMilli(Long.MIN_VALUE))
                || instant.isAfter(Instant.ofEpochMilli(Long.MAX_VALUE))) {
            throw new IllegalArgumentException(
                    "%s must fit into milliseconds since the epoch, but is %s.".formatted(what, instant));
        }
        return instant.toEpochMilli();
    }

    /** The sum of two times that are not negative, or {@code Long.MAX_VALUE} if it is larger. */
    public static long sum(long a, long b) {
        return a + b < 0 ? Long.MAX_VALUE : a + b;
    }
}
