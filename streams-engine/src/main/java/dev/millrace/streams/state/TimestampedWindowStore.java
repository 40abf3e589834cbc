package dev.millrace.streams.state;

/** A window store whose values each carry a timestamp. */
public interface TimestampedWindowStore<K, V> extends WindowStore<K, ValueAndTimestamp<V>> {}
