package dev.millrace.streams.state;

import dev.millrace.streams.kstream.Windowed;
import java.time.Instant;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/** Reads a window store. Times select windows by their start, both bounds included; a null key leaves that end open. */
public interface ReadOnlyWindowStore<K, V> {
    /** The key's value in the window that starts at this time, or null. */
    @Nullable
    V fetch(K key, long time);

    /** The key's windows, oldest first. */
    WindowStoreIterator<V> fetch(K key, Instant timeFrom, Instant timeTo);

    /** The windows of a range of keys. */
    KeyValueIterator<Windowed<K>, V> fetch(@Nullable K keyFrom, @Nullable K keyTo, Instant timeFrom, Instant timeTo);

    /** The key's windows, newest first. */
    default WindowStoreIterator<V> backwardFetch(K key, Instant timeFrom, Instant timeTo) {
        throw new UnsupportedOperationException(getClass().getName() + " cannot scan backwards.");
    }

    /** The windows of a range of keys, in reverse. */
    default KeyValueIterator<Windowed<K>, V> backwardFetch(
            @Nullable K keyFrom, @Nullable K keyTo, Instant timeFrom, Instant timeTo) {
        throw new UnsupportedOperationException(getClass().getName() + " cannot scan backwards.");
    }

    /** Every window that has not expired. */
    KeyValueIterator<Windowed<K>, V> all();

    /** Every window that has not expired, in reverse. */
    default KeyValueIterator<Windowed<K>, V> backwardAll() {
        return backwardFetchAll(Instant.EPOCH, Instant.ofEpochMilli(Long.MAX_VALUE));
    }

    /** The windows of all keys. */
    KeyValueIterator<Windowed<K>, V> fetchAll(Instant timeFrom, Instant timeTo);

    /** The windows of all keys, in reverse. */
    default KeyValueIterator<Windowed<K>, V> backwardFetchAll(Instant timeFrom, Instant timeTo) {
        return backwardFetch(null, null, timeFrom, timeTo);
    }

    /** As {@link ReadOnlyKeyValueStore#readOnly}. */
    default ReadOnlyWindowStore<K, V> readOnly(IsolationLevel isolationLevel) {
        return this;
    }
}
