package dev.millrace.streams.internal.tier;

import org.jspecify.annotations.Nullable;

/** A copy of one entry. A null value is a tombstone. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Stored(byte[] key, byte @Nullable [] value, long timestamp) {}
