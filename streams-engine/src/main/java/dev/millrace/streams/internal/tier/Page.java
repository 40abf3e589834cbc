package dev.millrace.streams.internal.tier;

import java.util.NavigableSet;
import org.jspecify.annotations.Nullable;

/** A request for so many entries of one segment, from one end of what is left of a range. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Page(Range range, long segment, byte[] low, byte @Nullable [] high, boolean reverse, int limit) {
    /** The part of a set that lies between the bounds, in the page's direction. */
    public NavigableSet<byte[]> within(NavigableSet<byte[]> keys) {
        NavigableSet<byte[]> part = high == null ? keys.tailSet(low, true) : keys.subSet(low, true, high, false);
        return reverse ? part.descendingSet() : part;
    }
}
