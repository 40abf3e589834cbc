package dev.millrace.streams.kstream;

import org.jspecify.annotations.Nullable;

/**
 * A table of which every instance has all partitions, so that a stream can join it by any key without repartitioning.
 * It is loaded before any task runs, and then follows its topic with no regard to the streams' time.
 */
public interface GlobalKTable<K extends @Nullable Object, V extends @Nullable Object> {
    /** The name under which the table's store can be queried, or null if the user gave it none. */
    @Nullable
    String queryableStoreName();
}
