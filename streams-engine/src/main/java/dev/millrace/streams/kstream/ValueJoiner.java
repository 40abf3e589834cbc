package dev.millrace.streams.kstream;

import org.jspecify.annotations.Nullable;

/** Combines the two sides of a join. In a left or outer join, the missing side is null. */
@FunctionalInterface
public interface ValueJoiner<V1 extends @Nullable Object, V2 extends @Nullable Object, VR extends @Nullable Object> {
    /** The joined value. */
    VR apply(V1 left, V2 right);
}
