package dev.millrace.streams.state;

import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.processor.StateStore;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A store of values by key and window. A window expires once a window that starts a whole retention later is written. */
public interface WindowStore<K, V> extends StateStore, ReadOnlyWindowStore<K, V> {
    /** Sets the value, or deletes for null. A store that retains duplicates adds the value, and ignores null. */
    void put(K key, @Nullable V value, long windowStartTimestamp);

    /** The key's windows, oldest first. */
    WindowStoreIterator<V> fetch(K key, long timeFrom, long timeTo);

    /** The windows of a range of keys. */
    KeyValueIterator<Windowed<K>, V> fetch(@Nullable K keyFrom, @Nullable K keyTo, long timeFrom, long timeTo);

    @Override
    default WindowStoreIterator<V> fetch(K key, Instant timeFrom, Instant timeTo) {
        return fetch(key, millis(timeFrom), millis(timeTo));
    }

    @Override
    default KeyValueIterator<Windowed<K>, V> fetch(
            @Nullable K keyFrom, @Nullable K keyTo, Instant timeFrom, Instant timeTo) {
        return fetch(keyFrom, keyTo, millis(timeFrom), millis(timeTo));
    }

    /** The key's windows, newest first. */
    default WindowStoreIterator<V> backwardFetch(K key, long timeFrom, long timeTo) {
        throw new UnsupportedOperationException(getClass().getName() + " cannot scan backwards.");
    }

    /** The windows of a range of keys, in reverse. */
    default KeyValueIterator<Windowed<K>, V> backwardFetch(
            @Nullable K keyFrom, @Nullable K keyTo, long timeFrom, long timeTo) {
        throw new UnsupportedOperationException(getClass().getName() + " cannot scan backwards.");
    }

    @Override
    default WindowStoreIterator<V> backwardFetch(K key, Instant timeFrom, Instant timeTo) {
        return backwardFetch(key, millis(timeFrom), millis(timeTo));
    }

    @Override
    default KeyValueIterator<Windowed<K>, V> backwardFetch(
            @Nullable K keyFrom, @Nullable K keyTo, Instant timeFrom, Instant timeTo) {
        return backwardFetch(keyFrom, keyTo, millis(timeFrom), millis(timeTo));
    }

    /** The windows of all keys. */
    KeyValueIterator<Windowed<K>, V> fetchAll(long timeFrom, long timeTo);

    @Override
    default KeyValueIterator<Windowed<K>, V> fetchAll(Instant timeFrom, Instant timeTo) {
        return fetchAll(millis(timeFrom), millis(timeTo));
    }

    /** The windows of all keys, in reverse. */
    default KeyValueIterator<Windowed<K>, V> backwardFetchAll(long timeFrom, long timeTo) {
        return backwardFetch(null, null, timeFrom, timeTo);
    }

    @Override
    default KeyValueIterator<Windowed<K>, V> backwardFetchAll(Instant timeFrom, Instant timeTo) {
        return backwardFetchAll(millis(timeFrom), millis(timeTo));
    }

    private static long millis(Instant bound) {
        return Durations.millis(bound, "The bound of a fetch");
    }
}
