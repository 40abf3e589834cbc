package dev.millrace.streams.state;

import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/** Reads a key-value store. Keys are equal and ordered as their serialized bytes are. */
public interface ReadOnlyKeyValueStore<K, V> {
    /** The key's value, or null. */
    @Nullable
    V get(K key);

    /** The entries from one key to the other, both included. Null leaves that end open. */
    KeyValueIterator<K, V> range(@Nullable K from, @Nullable K to);

    /** The same entries as {@link #range}, last first. */
    default KeyValueIterator<K, V> reverseRange(@Nullable K from, @Nullable K to) {
        throw new UnsupportedOperationException(getClass().getName() + " cannot scan backwards.");
    }

    /** All entries. */
    KeyValueIterator<K, V> all();

    /** All entries, last first. */
    default KeyValueIterator<K, V> reverseAll() {
        return reverseRange(null, null);
    }

    /** The entries whose serialized key starts with the serialized prefix. */
    default <PS extends Serializer<P>, P> KeyValueIterator<K, V> prefixScan(P prefix, PS prefixKeySerializer) {
        throw new UnsupportedOperationException(getClass().getName() + " cannot scan by prefix.");
    }

    /** The number of entries. It is exact while the store fits in memory, and an estimate otherwise. */
    long approximateNumEntries();

    /**
     * A view for reading at this level. Writes that are not yet committed can be hidden only where
     * {@code enable.transactional.statestores} is on.
     */
    default ReadOnlyKeyValueStore<K, V> readOnly(IsolationLevel isolationLevel) {
        return this;
    }
}
