package dev.millrace.streams.query;

import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.state.KeyValueIterator;
import java.time.Instant;
import java.util.Optional;

/** Asks a window store for the windows of all keys, or a session store for the sessions of one. */
public class WindowRangeQuery<K, V> implements Query<KeyValueIterator<Windowed<K>, V>> {
    private final Optional<K> key;
    private final Optional<Instant> from;
    private final Optional<Instant> to;

    private WindowRangeQuery(Optional<K> key, Optional<Instant> from, Optional<Instant> to) {
        this.key = key;
        this.from = from;
        this.to = to;
    }

    /** A session store's sessions of this key. */
    public static <K, V> WindowRangeQuery<K, V> withKey(K key) {
        return new WindowRangeQuery<>(Optional.of(key), Optional.empty(), Optional.empty());
    }

    /** A window store's windows that start between the times, both included. */
    public static <K, V> WindowRangeQuery<K, V> withWindowStartRange(Instant timeFrom, Instant timeTo) {
        return new WindowRangeQuery<>(Optional.empty(), Optional.of(timeFrom), Optional.of(timeTo));
    }

    /** The key, if sessions are asked for. */
    public Optional<K> getKey() {
        return key;
    }

    /** The earliest start, if windows are asked for. */
    public Optional<Instant> getTimeFrom() {
        return from;
    }

    /** The latest start, if windows are asked for. */
    public Optional<Instant> getTimeTo() {
        return to;
    }

    @Override
    public String toString() {
        return "WindowRangeQuery{key=" + key + ", timeFrom=" + from + ", timeTo=" + to + "}";
    }
}
