package dev.millrace.streams.kstream;

import org.jspecify.annotations.Nullable;

/** Computes a new value from a value. */
@FunctionalInterface
public interface ValueMapper<V extends @Nullable Object, VR extends @Nullable Object> {
    /** The new value. */
    VR apply(V value);
}
