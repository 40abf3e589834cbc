package dev.millrace.streams.kstream;

import org.jspecify.annotations.Nullable;

/** Starts an aggregate. */
@FunctionalInterface
public interface Initializer<VAgg extends @Nullable Object> {
    /** The aggregate of no records. Return a new object if the aggregator changes it. */
    VAgg apply();
}
