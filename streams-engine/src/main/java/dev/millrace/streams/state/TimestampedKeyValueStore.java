package dev.millrace.streams.state;

/** A key-value store whose values each carry a timestamp. */
public interface TimestampedKeyValueStore<K, V> extends KeyValueStore<K, ValueAndTimestamp<V>> {}
