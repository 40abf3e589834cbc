package dev.millrace.streams.state;

import org.jspecify.annotations.Nullable;

/** A window store that keeps a timestamp with each value. */
public interface TimestampedWindowStore<K extends @Nullable Object, V extends @Nullable Object> extends WindowStore<K, ValueAndTimestamp<V>> {}
