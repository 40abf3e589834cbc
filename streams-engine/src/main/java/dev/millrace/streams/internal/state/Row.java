package dev.millrace.streams.internal.state;

import org.jspecify.annotations.Nullable;

/**
 * A cursor on one key of a table, so that reading and then writing it costs one look-up and one serialization of the
 * key. The table reuses it: it serves until {@link #set} or the next look-up by the same {@link Table} object.
 */
public interface Row<V> {
    /** Null if the key is absent. Each call deserializes a new copy. */
    @Nullable
    V value();

    /** The value's timestamp, or -1 if the key is absent. */
    long timestamp();

    /**
     * Writes the value, or deletes for null. The table emits the change: now, or at the commit if it is cached. A
     * versioned table adds a version at the timestamp, and emits nothing if that is older than its history.
     */
    void set(@Nullable V value, long timestamp);
}
