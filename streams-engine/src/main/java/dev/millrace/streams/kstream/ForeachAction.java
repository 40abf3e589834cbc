package dev.millrace.streams.kstream;

import org.jspecify.annotations.Nullable;

/** A side effect for each record. It can run again for the same record after a failure, whatever the guarantee. */
@FunctionalInterface
public interface ForeachAction<K extends @Nullable Object, V extends @Nullable Object> {
    /** Acts on one record. */
    void apply(K key, V value);
}
