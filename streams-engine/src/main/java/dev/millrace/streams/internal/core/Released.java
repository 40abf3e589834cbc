package dev.millrace.streams.internal.core;

import java.util.Arrays;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * What an operator has held back and now hands on: a final result, a suppressed update, or a join's waiting record. Its
 * bytes are those of the store's serdes.
 */
@SuppressWarnings("ArrayRecordComponent") // Compared by isSameAs alone.
public record Released(String store, byte[] key, byte @Nullable [] value, long timestamp, Headers headers) {
    /** Whether a replay has come to the same thing again. */
    public boolean isSameAs(@Nullable Released other) {
        return other != null
                && timestamp == other.timestamp
                && store.equals(other.store)
                && Arrays.equals(key, other.key)
                && Arrays.equals(value, other.value);
    }
}
