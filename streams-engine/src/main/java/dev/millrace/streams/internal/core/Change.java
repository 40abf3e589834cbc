package dev.millrace.streams.internal.core;

import org.jspecify.annotations.Nullable;

/**
 * The value that flows out of a table.
 *
 * @param oldValue null also where no step below has asked for old values
 */
public record Change<V>(@Nullable V newValue, @Nullable V oldValue) {}
