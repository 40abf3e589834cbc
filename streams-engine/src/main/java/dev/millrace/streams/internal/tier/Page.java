package dev.millrace.streams.internal.tier;

import java.util.List;
import java.util.NavigableSet;
import org.jspecify.annotations.Nullable;

/** A request for so many entries of one segment, from one end of what is left of a range. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Page(Range range, long segment, byte[] low, byte @Nullable [] high, boolean reverse, int limit) {
    /** A limit that stands for all entries, whatever their size. */
    static final int ALL = Integer.MAX_VALUE;

    private static final int MOST_BYTES = 1 << 20;

    /** Whether so many entries, with so many bytes of keys and values, are enough. More may then follow them. */
    public boolean isFull(int entries, long bytes) {
        return entries >= limit || (bytes >= MOST_BYTES && limit != ALL);
    }

    boolean isFull(List<Stored> entries) {
        long bytes = 0;
        for (Stored entry : entries) {
            bytes += entry.bytes();
        }
        return isFull(entries.size(), bytes);
    }

    /** The part of a set that lies between the bounds, in the page's direction. */
    public NavigableSet<byte[]> within(NavigableSet<byte[]> keys) {
        NavigableSet<byte[]> part = high == null ? keys.tailSet(low, true) : keys.subSet(low, true, high, false);
        return reverse ? part.descendingSet() : part;
    }
}
