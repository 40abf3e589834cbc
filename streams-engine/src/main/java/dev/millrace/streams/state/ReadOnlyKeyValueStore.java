package dev.millrace.streams.state;

import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/** Reads a key-value store. Scans follow the unsigned order of the serialized keys, within each partition. */
public interface ReadOnlyKeyValueStore<K extends @Nullable Object, V extends @Nullable Object> {
    /** The key's value, or null if it has none. */
    @Nullable V get(K key);

    /** The keys between two bounds, both included. A null bound leaves that end open. */
    KeyValueIterator<K, V> range(@Nullable K from, @Nullable K to);

    /** As {@link #range}, from the highest key down. */
    default KeyValueIterator<K, V> reverseRange(@Nullable K from, @Nullable K to) { throw new UnsupportedOperationException("This store cannot scan in reverse."); }

    /** Every key. */
    KeyValueIterator<K, V> all();

    /** Every key, from the highest down. */
    default KeyValueIterator<K, V> reverseAll() { throw new UnsupportedOperationException("This store cannot scan in reverse."); }

    /** The keys whose bytes start with those of the prefix. */
    default <PS extends Serializer<P>, P> KeyValueIterator<K, V> prefixScan(P prefix, PS prefixKeySerializer) { throw new UnsupportedOperationException("This store cannot scan by prefix."); }

    /** The number of keys: exact while the store fits in memory, and an estimate beyond. */
    long approximateNumEntries();

    /** A view that shows uncommitted writes or hides them. A store that cannot tell them apart returns itself. */
    default ReadOnlyKeyValueStore<K, V> readOnly(IsolationLevel isolationLevel) { return this; }
}
