package dev.millrace.streams.internal.state;

import java.util.List;

/** A window store as the DSL's operators use it. {@link Tables} gives each operator its own. */
public interface WindowTable<K, V> extends WindowedTable<K, V> {
    /** The selected key's window. In a store with duplicates the row is always absent, and setting it adds a value. */
    Row<V> row(long windowStart);

    /** The selected key's windows that start between the times, both included, by start and then by arrival. */
    List<Found<V>> fetch(long fromStart, long toStart);
}
