package dev.millrace.streams.state;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.processor.StateStore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A store of one value for each key. Values are copied through their serde, in and out. */
public interface KeyValueStore<K, V> extends StateStore, ReadOnlyKeyValueStore<K, V> {
    /** Sets the key's value. Null deletes. */
    void put(K key, @Nullable V value);

    /** Sets the value unless the key has one, and returns the one that it had. */
    @Nullable
    V putIfAbsent(K key, @Nullable V value);

    /** Puts each pair in order. */
    void putAll(List<KeyValue<K, V>> entries);

    /** Deletes the key, and returns the value that it had. */
    @Nullable
    V delete(K key);
}
