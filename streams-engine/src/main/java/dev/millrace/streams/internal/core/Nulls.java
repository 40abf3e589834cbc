package dev.millrace.streams.internal.core;

import org.jspecify.annotations.Nullable;

/** Keys and values may be null, which NullAway cannot see through a type variable. */
public final class Nulls {
    private Nulls() {}

    /** Passes a key or value that may be null to a parameter whose type variable allows that. */
    @SuppressWarnings("NullAway")
    public static <T> T allow(@Nullable T keyOrValue) {
        return keyOrValue;
    }
}
