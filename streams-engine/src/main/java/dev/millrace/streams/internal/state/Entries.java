package dev.millrace.streams.internal.state;

import dev.millrace.streams.internal.tier.Cell;
import dev.millrace.streams.internal.tier.Cursor;
import dev.millrace.streams.internal.tier.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a store's bytes: from the tier, or from a store that the user supplies. A null bound leaves that end open. */
interface Entries {
    void read(Cell cell);

    /** A key-value store's entries between two keys, both included. */
    Cursor between(byte @Nullable [] first, byte @Nullable [] last, boolean reverse);

    Cursor startingWith(byte[] prefix);

    /** One key's windows, sessions or past versions, in time order. */
    Cursor ofKey(byte[] userKey, Span span, boolean reverse);

    /** The same forward and at once, which is cheaper for a few. */
    default List<Stored> listOfKey(byte[] userKey, Span span) {
        return ofKey(userKey, span, false).drain();
    }

    /** The windows or sessions of a range of keys. */
    Cursor ofKeys(byte @Nullable [] first, byte @Nullable [] last, Span span, boolean reverse);

    /** The oldest time that users are shown. The methods above also find what is older, until it is dropped. */
    long oldestShown();

    long approximateSize();
}
