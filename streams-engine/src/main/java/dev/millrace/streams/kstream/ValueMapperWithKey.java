package dev.millrace.streams.kstream;

import org.jspecify.annotations.Nullable;

/** Computes a new value from a record, whose key it must leave as it is. */
@FunctionalInterface
public interface ValueMapperWithKey<
        K extends @Nullable Object, V extends @Nullable Object, VR extends @Nullable Object> {
    /** The new value. */
    VR apply(K readOnlyKey, V value);
}
