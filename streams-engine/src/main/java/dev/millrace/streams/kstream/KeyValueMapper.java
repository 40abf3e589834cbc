package dev.millrace.streams.kstream;

import org.jspecify.annotations.Nullable;

/** Computes something from a record's key and value. */
@FunctionalInterface
public interface KeyValueMapper<K extends @Nullable Object, V extends @Nullable Object, VR extends @Nullable Object> {
    /** The result for one record. */
    VR apply(K key, V value);
}
