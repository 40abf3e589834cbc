package dev.millrace.streams.kstream;

import org.jspecify.annotations.Nullable;

/** A {@link ValueJoiner} for a global table, which also sees the stream's key and the key that was looked up. */
@FunctionalInterface
public interface ValueJoinerWithStreamAndMappedKey<
        StreamKey extends @Nullable Object,
        TableKey extends @Nullable Object,
        StreamValue extends @Nullable Object,
        TableValue extends @Nullable Object,
        VOut extends @Nullable Object> {
    /** The joined value. */
    VOut apply(StreamKey streamKey, TableKey mappedKey, StreamValue streamValue, TableValue tableValue);
}
