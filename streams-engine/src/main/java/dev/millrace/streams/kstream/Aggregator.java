package dev.millrace.streams.kstream;

import org.jspecify.annotations.Nullable;

/** Folds one record into an aggregate. */
@FunctionalInterface
public interface Aggregator<K extends @Nullable Object, V extends @Nullable Object, VAgg extends @Nullable Object> {
    /** The new aggregate; null deletes it. */
    VAgg apply(K key, V value, VAgg aggregate);
}
