package dev.millrace.streams.state;

import org.jspecify.annotations.Nullable;

/** A key-value store that keeps a timestamp and headers with each value. */
public interface TimestampedKeyValueStoreWithHeaders<K extends @Nullable Object, V extends @Nullable Object> extends KeyValueStore<K, ValueTimestampHeaders<V>> {}
