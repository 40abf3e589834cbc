package dev.millrace.streams.kstream;

import org.jspecify.annotations.Nullable;

/** Combines two values into one of the same type. */
@FunctionalInterface
public interface Reducer<V extends @Nullable Object> {
    /** The new aggregate; null deletes it. */
    V apply(V aggregate, V value);
}
