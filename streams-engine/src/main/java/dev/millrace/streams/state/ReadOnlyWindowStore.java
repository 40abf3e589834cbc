package dev.millrace.streams.state;

import dev.millrace.streams.kstream.Windowed;
import java.time.Instant;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/**
 * Reads a window store. Time bounds apply to the windows' starts, all bounds are included, and a null key bound leaves
 * that end open. Each key's windows come oldest first, or newest first from the backward methods.
 */
public interface ReadOnlyWindowStore<K extends @Nullable Object, V extends @Nullable Object> {
    /** The value of the key's window that starts at this time, or null. */
    @Nullable V fetch(K key, long time);

    /** One key's windows. */
    WindowStoreIterator<V> fetch(K key, Instant timeFrom, Instant timeTo) throws IllegalArgumentException;

    /** One key's windows, backward. */
    default WindowStoreIterator<V> backwardFetch(K key, Instant timeFrom, Instant timeTo) throws IllegalArgumentException { throw new UnsupportedOperationException("This store cannot scan backward."); }

    /** The windows of a range of keys. */
    KeyValueIterator<Windowed<K>, V> fetch(@Nullable K keyFrom, @Nullable K keyTo, Instant timeFrom, Instant timeTo) throws IllegalArgumentException;

    /** The windows of a range of keys, backward. */
    default KeyValueIterator<Windowed<K>, V> backwardFetch(@Nullable K keyFrom, @Nullable K keyTo, Instant timeFrom, Instant timeTo) throws IllegalArgumentException { throw new UnsupportedOperationException("This store cannot scan backward."); }

    /** Every window. */
    KeyValueIterator<Windowed<K>, V> all();

    /** Every window, backward. */
    default KeyValueIterator<Windowed<K>, V> backwardAll() { throw new UnsupportedOperationException("This store cannot scan backward."); }

    /** The windows of all keys. */
    KeyValueIterator<Windowed<K>, V> fetchAll(Instant timeFrom, Instant timeTo) throws IllegalArgumentException;

    /** The windows of all keys, backward. */
    default KeyValueIterator<Windowed<K>, V> backwardFetchAll(Instant timeFrom, Instant timeTo) throws IllegalArgumentException { throw new UnsupportedOperationException("This store cannot scan backward."); }

    /** A view that shows uncommitted writes or hides them. A store that cannot tell them apart returns itself. */
    default ReadOnlyWindowStore<K, V> readOnly(IsolationLevel isolationLevel) { return this; }
}
