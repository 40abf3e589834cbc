package dev.millrace.streams.kstream;

import org.jspecify.annotations.Nullable;

/** Combines the aggregates of two sessions that have become one. */
@FunctionalInterface
public interface Merger<K extends @Nullable Object, V extends @Nullable Object> {
    /** The aggregate of both. */
    V apply(K key, V earlier, V later);
}
