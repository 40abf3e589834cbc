package dev.millrace.streams.state;

import dev.millrace.streams.internal.core.Nulls;
import java.util.Arrays;
import java.util.Objects;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** A value with its timestamp and headers. */
public final class ValueTimestampHeaders<V> {
    private final V value;
    private final long timestamp;
    private final Headers headers;

    private ValueTimestampHeaders(V value, long timestamp, @Nullable Headers headers) {
        this.value = value;
        this.timestamp = timestamp;
        this.headers = headers == null ? new RecordHeaders() : headers;
    }

    /** The three together, or null if the value is null. Null headers count as empty. */
    public static <V> @Nullable ValueTimestampHeaders<V> make(
            @Nullable V value, long timestamp, @Nullable Headers headers) {
        return value == null ? null : new ValueTimestampHeaders<>(value, timestamp, headers);
    }

    /** The three together, even if the value is null. */
    public static <V> ValueTimestampHeaders<V> makeAllowNullable(
            @Nullable V value, long timestamp, @Nullable Headers headers) {
        return new ValueTimestampHeaders<>(Nulls.allow(value), timestamp, headers);
    }

    /** The value, or null for a null argument. */
    public static <V> @Nullable V getValueOrNull(@Nullable ValueTimestampHeaders<V> valueTimestampHeaders) {
        return valueTimestampHeaders == null ? null : valueTimestampHeaders.value;
    }

    /** The value. */
    public V value() {
        return value;
    }

    /** The timestamp, or -1 if it is unknown. */
    public long timestamp() {
        return timestamp;
    }

    /** The headers. */
    public Headers headers() {
        return headers;
    }

    @Override
    public String toString() {
        return "ValueTimestampHeaders{value=" + value + ", timestamp=" + timestamp + ", headers=" + headers + "}";
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ValueTimestampHeaders<?> that
                && timestamp == that.timestamp
                && Objects.equals(value, that.value)
                && Arrays.equals(headers.toArray(), that.headers.toArray());
    }

    @Override
    public int hashCode() {
        return Objects.hash(value, timestamp, Arrays.hashCode(headers.toArray()));
    }
}
