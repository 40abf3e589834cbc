package dev.millrace.streams.internal.tier;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One key, for one record. It remembers where a read found the key, so that the write that follows needs no second
 * look-up. The key's array must not change while the cell is in use.
 */
public class Cell {
    final long segmentId;
    final byte[] key;
    final int hash;

    /** Where the key is, for as long as the tier's count of changes is {@link #seenAt}. */
    @Nullable
    Segment segment;

    int entry;
    long seenAt = -1;

    private byte @Nullable [] bytes;
    private long storedAt = -1;

    public Cell(long segmentId, byte[] key) {
        this.segmentId = segmentId;
        this.key = key;
        this.hash = Segment.hash(key, key.length);
    }

    public final byte[] keyBytes() {
        return key;
    }

    /** A copy of the value that the last read found, or null. */
    public final byte @Nullable [] valueBytes() {
        return bytes;
    }

    /** That value's timestamp, or -1. */
    public final long storedAt() {
        return storedAt;
    }

    /** Cells are equal if they stand for the same key. */
    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof Cell cell && Arrays.equals(key, cell.key);
    }

    @Override
    public final int hashCode() {
        return hash;
    }

    /** Sets the outcome of a read. */
    public final void found(@Nullable Stored stored) {
        found(stored == null ? null : stored.value(), stored == null ? -1 : stored.timestamp());
    }

    final void found(byte @Nullable [] value, long timestamp) {
        bytes = value;
        storedAt = value == null ? -1 : timestamp;
    }
}
