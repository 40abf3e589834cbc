package dev.millrace.streams.state;

import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.kstream.Windowed;
import java.time.Instant;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/**
 * Reads a session store. All bounds are included, and a null key bound leaves that end open. Each key's sessions come
 * oldest first, or newest first from the backward methods.
 */
public interface ReadOnlySessionStore<K, AGG> {
    /** The key's sessions that end no earlier than the first time, and start no later than the second. */
    default KeyValueIterator<Windowed<K>, AGG> findSessions(
            K key, long earliestSessionEndTime, long latestSessionStartTime) {
        throw new UnsupportedOperationException("This store cannot find sessions by time.");
    }

    /** The same, with instants. */
    default KeyValueIterator<Windowed<K>, AGG> findSessions(
            K key, Instant earliestSessionEndTime, Instant latestSessionStartTime) {
        return findSessions(key, millis(earliestSessionEndTime), millis(latestSessionStartTime));
    }

    /** The same, for a range of keys. */
    default KeyValueIterator<Windowed<K>, AGG> findSessions(
            @Nullable K keyFrom, @Nullable K keyTo, long earliestSessionEndTime, long latestSessionStartTime) {
        throw new UnsupportedOperationException("This store cannot find sessions by time.");
    }

    /** The same, for a range of keys and with instants. */
    default KeyValueIterator<Windowed<K>, AGG> findSessions(
            @Nullable K keyFrom, @Nullable K keyTo, Instant earliestSessionEndTime, Instant latestSessionStartTime) {
        return findSessions(keyFrom, keyTo, millis(earliestSessionEndTime), millis(latestSessionStartTime));
    }

    /** As {@code findSessions}, backward. */
    default KeyValueIterator<Windowed<K>, AGG> backwardFindSessions(
            K key, long earliestSessionEndTime, long latestSessionStartTime) {
        throw new UnsupportedOperationException("This store cannot scan backward.");
    }

    /** The same, with instants. */
    default KeyValueIterator<Windowed<K>, AGG> backwardFindSessions(
            K key, Instant earliestSessionEndTime, Instant latestSessionStartTime) {
        return backwardFindSessions(key, millis(earliestSessionEndTime), millis(latestSessionStartTime));
    }

    /** The same, for a range of keys. */
    default KeyValueIterator<Windowed<K>, AGG> backwardFindSessions(
            @Nullable K keyFrom, @Nullable K keyTo, long earliestSessionEndTime, long latestSessionStartTime) {
        throw new UnsupportedOperationException("This store cannot scan backward.");
    }

    /** The same, for a range of keys and with instants. */
    default KeyValueIterator<Windowed<K>, AGG> backwardFindSessions(
            @Nullable K keyFrom, @Nullable K keyTo, Instant earliestSessionEndTime, Instant latestSessionStartTime) {
        return backwardFindSessions(keyFrom, keyTo, millis(earliestSessionEndTime), millis(latestSessionStartTime));
    }

    /** The aggregate of the session with exactly these bounds, or null. */
    default @Nullable AGG fetchSession(K key, long sessionStartTime, long sessionEndTime) {
        throw new UnsupportedOperationException("This store cannot find sessions by time.");
    }

    /** The same, with instants. */
    default @Nullable AGG fetchSession(K key, Instant sessionStartTime, Instant sessionEndTime) {
        return fetchSession(key, millis(sessionStartTime), millis(sessionEndTime));
    }

    /** All sessions of a key. */
    KeyValueIterator<Windowed<K>, AGG> fetch(K key);

    /** All sessions of a range of keys. */
    KeyValueIterator<Windowed<K>, AGG> fetch(@Nullable K keyFrom, @Nullable K keyTo);

    /** All sessions of a key, backward. */
    default KeyValueIterator<Windowed<K>, AGG> backwardFetch(K key) {
        throw new UnsupportedOperationException("This store cannot scan backward.");
    }

    /** All sessions of a range of keys, backward. */
    default KeyValueIterator<Windowed<K>, AGG> backwardFetch(@Nullable K keyFrom, @Nullable K keyTo) {
        throw new UnsupportedOperationException("This store cannot scan backward.");
    }

    /** As {@link ReadOnlyKeyValueStore#readOnly}. */
    default ReadOnlySessionStore<K, AGG> readOnly(IsolationLevel isolationLevel) {
        return this;
    }

    private static long millis(Instant bound) {
        return Durations.millis(bound, "The bound of a session");
    }
}
