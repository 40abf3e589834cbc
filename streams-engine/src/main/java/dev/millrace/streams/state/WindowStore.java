package dev.millrace.streams.state;

import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.processor.StateStore;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A value for each key and window start. A window expires once the highest start is a retention period past its own. */
public interface WindowStore<K extends @Nullable Object, V extends @Nullable Object> extends StateStore, ReadOnlyWindowStore<K, V> {
    /** Sets a window's value; null deletes it. A store that retains duplicates adds the value instead, and ignores null. */
    void put(K key, @Nullable V value, long windowStartTimestamp);

    /** One key's windows. */
    WindowStoreIterator<V> fetch(K key, long timeFrom, long timeTo);

    @Override default WindowStoreIterator<V> fetch(K key, Instant timeFrom, Instant timeTo) throws IllegalArgumentException { return fetch(key, Millis.of(timeFrom, "timeFrom"), Millis.of(timeTo, "timeTo")); }

    /** The windows of a range of keys. */
    KeyValueIterator<Windowed<K>, V> fetch(@Nullable K keyFrom, @Nullable K keyTo, long timeFrom, long timeTo);

    @Override default KeyValueIterator<Windowed<K>, V> fetch(@Nullable K keyFrom, @Nullable K keyTo, Instant timeFrom, Instant timeTo) throws IllegalArgumentException { return fetch(keyFrom, keyTo, Millis.of(timeFrom, "timeFrom"), Millis.of(timeTo, "timeTo")); }

    /** One key's windows, backward. */
    default WindowStoreIterator<V> backwardFetch(K key, long timeFrom, long timeTo) { throw new UnsupportedOperationException("This store cannot scan backward."); }

    @Override default WindowStoreIterator<V> backwardFetch(K key, Instant timeFrom, Instant timeTo) throws IllegalArgumentException { return backwardFetch(key, Millis.of(timeFrom, "timeFrom"), Millis.of(timeTo, "timeTo")); }

    /** The windows of a range of keys, backward. */
    default KeyValueIterator<Windowed<K>, V> backwardFetch(@Nullable K keyFrom, @Nullable K keyTo, long timeFrom, long timeTo) { throw new UnsupportedOperationException("This store cannot scan backward."); }

    @Override default KeyValueIterator<Windowed<K>, V> backwardFetch(@Nullable K keyFrom, @Nullable K keyTo, Instant timeFrom, Instant timeTo) throws IllegalArgumentException { return backwardFetch(keyFrom, keyTo, Millis.of(timeFrom, "timeFrom"), Millis.of(timeTo, "timeTo")); }

    /** The windows of all keys. */
    KeyValueIterator<Windowed<K>, V> fetchAll(long timeFrom, long timeTo);

    @Override default KeyValueIterator<Windowed<K>, V> fetchAll(Instant timeFrom, Instant timeTo) throws IllegalArgumentException { return fetchAll(Millis.of(timeFrom, "timeFrom"), Millis.of(timeTo, "timeTo")); }

    /** The windows of all keys, backward. */
    default KeyValueIterator<Windowed<K>, V> backwardFetchAll(long timeFrom, long timeTo) { throw new UnsupportedOperationException("This store cannot scan backward."); }

    @Override default KeyValueIterator<Windowed<K>, V> backwardFetchAll(Instant timeFrom, Instant timeTo) throws IllegalArgumentException { return backwardFetchAll(Millis.of(timeFrom, "timeFrom"), Millis.of(timeTo, "timeTo")); }
}
