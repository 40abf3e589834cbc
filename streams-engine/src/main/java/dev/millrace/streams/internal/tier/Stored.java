package dev.millrace.streams.internal.tier;

import org.jspecify.annotations.Nullable;

/** A copy of one entry. A null value is a tombstone. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Stored(byte[] key, byte @Nullable [] value, long timestamp) {
    long bytes() {
        return key.length + (value == null ? 0L : value.length);
    }
}
