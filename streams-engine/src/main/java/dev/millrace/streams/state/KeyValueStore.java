package dev.millrace.streams.state;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.processor.StateStore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A map from keys to values. Keys are never null, and are equal when their bytes are. */
public interface KeyValueStore<K extends @Nullable Object, V extends @Nullable Object> extends StateStore, ReadOnlyKeyValueStore<K, V> {
    /** Sets the key's value. Null deletes it. */
    void put(K key, @Nullable V value);

    /** Sets the key's value unless it has one, and returns the value that it had. */
    @Nullable V putIfAbsent(K key, @Nullable V value);

    /** Puts each pair, in order. */
    void putAll(List<KeyValue<K, V>> entries);

    /** Deletes the key, and returns the value that it had. */
    @Nullable V delete(K key);
}
