package dev.millrace.streams.kstream;

import org.jspecify.annotations.Nullable;

/** A {@link ValueJoiner} that also sees the key, and must leave it as it is. */
@FunctionalInterface
public interface ValueJoinerWithKey<
        K1 extends @Nullable Object,
        V1 extends @Nullable Object,
        V2 extends @Nullable Object,
        VR extends @Nullable Object> {
    /** The joined value. */
    VR apply(K1 readOnlyKey, V1 left, V2 right);
}
