package dev.millrace.streams.state;

import org.jspecify.annotations.Nullable;

/** A window store that keeps a timestamp and headers with each value. */
public interface TimestampedWindowStoreWithHeaders<K extends @Nullable Object, V extends @Nullable Object> extends WindowStore<K, ValueTimestampHeaders<V>> {}
