package dev.millrace.streams.kstream;

import org.jspecify.annotations.Nullable;

/** A test of one record. */
@FunctionalInterface
public interface Predicate<K extends @Nullable Object, V extends @Nullable Object> {
    /** Whether the record passes. */
    boolean test(K key, V value);
}
