package dev.millrace.streams.internal.core;

import org.jspecify.annotations.Nullable;

/**
 * The value that flows out of a table.
 *
 * @param oldValue null also where no step below has asked for old values
 * @param isLatest false for a write to a versioned table that is older than the key's newest
 */
public record Change<V>(@Nullable V newValue, @Nullable V oldValue, boolean isLatest) {
    public Change(@Nullable V newValue, @Nullable V oldValue) {
        this(newValue, oldValue, true);
    }
}
