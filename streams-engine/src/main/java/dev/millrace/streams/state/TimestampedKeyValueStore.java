package dev.millrace.streams.state;

import org.jspecify.annotations.Nullable;

/** A key-value store that keeps a timestamp with each value. */
public interface TimestampedKeyValueStore<K extends @Nullable Object, V extends @Nullable Object> extends KeyValueStore<K, ValueAndTimestamp<V>> {}
