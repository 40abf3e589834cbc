package dev.millrace.streams.state;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A value with its timestamp. */
public final class ValueAndTimestamp<V extends @Nullable Object> {
    private final V value;
    private final long timestamp;

    private ValueAndTimestamp(V value, long timestamp) { this.value = value; this.timestamp = timestamp; }

    /** The pair, or null if the value is null. */
    public static <V> @Nullable ValueAndTimestamp<V> make(@Nullable V value, long timestamp) { return value == null ? null : new ValueAndTimestamp<>(value, timestamp); }

    /** The pair, even if the value is null. */
    public static <V extends @Nullable Object> ValueAndTimestamp<V> makeAllowNullable(V value, long timestamp) { return new ValueAndTimestamp<>(value, timestamp); }

    /** The pair's value, or null if there is no pair. */
    public static <V> @Nullable V getValueOrNull(@Nullable ValueAndTimestamp<V> valueAndTimestamp) { return valueAndTimestamp == null ? null : valueAndTimestamp.value; }

    /** The value. */
    public V value() { return value; }

    /** The timestamp, or -1 if it is unknown. */
    public long timestamp() { return timestamp; }

    @Override public String toString() { return "<" + value + "," + timestamp + ">"; }

    @Override public boolean equals(@Nullable Object other) { return other instanceof ValueAndTimestamp<?> that && timestamp == that.timestamp && Objects.equals(value, that.value); }

    @Override public int hashCode() { return Objects.hash(value, timestamp); }
}
