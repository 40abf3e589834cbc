package dev.millrace.streams.query;

import dev.millrace.streams.state.WindowStoreIterator;
import java.time.Instant;
import java.util.Optional;

/** Asks a window store for one key's windows. A timestamped store gives each value with its timestamp. */
public class WindowKeyQuery<K, V> implements Query<WindowStoreIterator<V>> {
    private final K key;
    private final Optional<Instant> from;
    private final Optional<Instant> to;

    private WindowKeyQuery(K key, Instant from, Instant to) {
        this.key = key;
        this.from = Optional.of(from);
        this.to = Optional.of(to);
    }

    /** The key's windows that start between the times, both included. */
    public static <K, V> WindowKeyQuery<K, V> withKeyAndWindowStartRange(K key, Instant timeFrom, Instant timeTo) {
        return new WindowKeyQuery<>(key, timeFrom, timeTo);
    }

    /** The key. */
    public K getKey() {
        return key;
    }

    /** The earliest start. */
    public Optional<Instant> getTimeFrom() {
        return from;
    }

    /** The latest start. */
    public Optional<Instant> getTimeTo() {
        return to;
    }

    @Override
    public String toString() {
        return "WindowKeyQuery{key=" + key + ", timeFrom=" + from + ", timeTo=" + to + "}";
    }
}
