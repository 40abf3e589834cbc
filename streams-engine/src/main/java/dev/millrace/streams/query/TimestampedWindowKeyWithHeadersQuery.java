package dev.millrace.streams.query;

import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.state.ReadOnlyRecordIterator;
import java.time.Instant;
import java.util.Optional;

/** Asks a window store with headers for all that it keeps of one key's windows. */
public final class TimestampedWindowKeyWithHeadersQuery<K, V> implements Query<ReadOnlyRecordIterator<Windowed<K>, V>> {
    private final K key;
    private final Optional<Instant> from;
    private final Optional<Instant> to;

    private TimestampedWindowKeyWithHeadersQuery(K key, Instant from, Instant to) {
        this.key = key;
        this.from = Optional.of(from);
        this.to = Optional.of(to);
    }

    /** The key's windows that start between the times, both included. */
    public static <K, V> TimestampedWindowKeyWithHeadersQuery<K, V> withKeyAndWindowStartRange(
            K key, Instant timeFrom, Instant timeTo) {
        return new TimestampedWindowKeyWithHeadersQuery<>(key, timeFrom, timeTo);
    }

    /** The key. */
    public K key() {
        return key;
    }

    /** The earliest start. */
    public Optional<Instant> timeFrom() {
        return from;
    }

    /** The latest start. */
    public Optional<Instant> timeTo() {
        return to;
    }

    @Override
    public String toString() {
        return "TimestampedWindowKeyWithHeadersQuery{key=" + key + ", timeFrom=" + from + ", timeTo=" + to + "}";
    }
}
