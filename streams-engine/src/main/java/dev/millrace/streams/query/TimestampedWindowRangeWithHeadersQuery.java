package dev.millrace.streams.query;

import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.state.ReadOnlyRecordIterator;
import java.time.Instant;
import java.util.Optional;

/** As {@link WindowRangeQuery}, for all that a store with headers keeps. */
public final class TimestampedWindowRangeWithHeadersQuery<K, V>
        implements Query<ReadOnlyRecordIterator<Windowed<K>, V>> {
    private final Optional<K> key;
    private final Optional<Instant> from;
    private final Optional<Instant> to;

    private TimestampedWindowRangeWithHeadersQuery(Optional<K> key, Optional<Instant> from, Optional<Instant> to) {
        this.key = key;
        this.from = from;
        this.to = to;
    }

    /** A session store's sessions of this key. */
    public static <K, V> TimestampedWindowRangeWithHeadersQuery<K, V> withKey(K key) {
        return new TimestampedWindowRangeWithHeadersQuery<>(Optional.of(key), Optional.empty(), Optional.empty());
    }

    /** A window store's windows that start between the times, both included. */
    public static <K, V> TimestampedWindowRangeWithHeadersQuery<K, V> withWindowStartRange(
            Instant timeFrom, Instant timeTo) {
        return new TimestampedWindowRangeWithHeadersQuery<>(
                Optional.empty(), Optional.of(timeFrom), Optional.of(timeTo));
    }

    /** The key, if sessions are asked for. */
    public Optional<K> key() {
        return key;
    }

    /** The earliest start, if windows are asked for. */
    public Optional<Instant> timeFrom() {
        return from;
    }

    /** The latest start, if windows are asked for. */
    public Optional<Instant> timeTo() {
        return to;
    }

    @Override
    public String toString() {
        return "TimestampedWindowRangeWithHeadersQuery{key=" + key + ", timeFrom=" + from + ", timeTo=" + to + "}";
    }
}
