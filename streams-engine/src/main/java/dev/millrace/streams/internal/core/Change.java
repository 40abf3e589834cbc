package dev.millrace.streams.internal.core;

import org.jspecify.annotations.Nullable;

/**
 * The value that flows out of a table.
 *
 * @param oldValue null also where no step below has asked for old values
 * @param outOfOrder whether a versioned table has a later version of the key
 */
public record Change<V>(@Nullable V newValue, @Nullable V oldValue, boolean outOfOrder) {
    public Change(@Nullable V newValue, @Nullable V oldValue) {
        this(newValue, oldValue, false);
    }
}
