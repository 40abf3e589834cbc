package dev.millrace.streams;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a source begins when its group has no usable offset. */
public class AutoOffsetReset {
    private final Kind kind;
    private final Duration duration;

    /** The policies. */
    public enum Kind {
        EARLIEST,
        LATEST,
        BY_DURATION,
        NONE
    }

    private AutoOffsetReset(Kind kind, Duration duration) {
        this.kind = kind;
        this.duration = duration;
    }

    /** Fails instead of choosing. */
    public static AutoOffsetReset none() {
        return new AutoOffsetReset(Kind.NONE, Duration.ZERO);
    }

    /** Begins at the oldest record. */
    public static AutoOffsetReset earliest() {
        return new AutoOffsetReset(Kind.EARLIEST, Duration.ZERO);
    }

    /** Begins after the newest record. */
    public static AutoOffsetReset latest() {
        return new AutoOffsetReset(Kind.LATEST, Duration.ZERO);
    }

    /** Begins at the first record that is no older than the duration. */
    public static AutoOffsetReset byDuration(Duration duration) {
        if (duration.isNegative()) {
            throw new IllegalArgumentException(
                    "The duration to go back by is " + duration + ". It must not be negative.");
        }
        return new AutoOffsetReset(Kind.BY_DURATION, duration);
    }

    /** Which policy this is. */
    public Kind kind() {
        return kind;
    }

    /** How far {@link Kind#BY_DURATION} goes back; zero for the others. */
    public Duration duration() {
        return duration;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AutoOffsetReset that && kind == that.kind && duration.equals(that.duration);
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, duration);
    }
}
