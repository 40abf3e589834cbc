package dev.millrace.streams.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.state.ReadOnlyRecordIterator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks a key-value store with headers for all that it keeps of a range of keys. Bounds are included, and compared as bytes. */
public final class TimestampedRangeWithHeadersQuery<K, V> implements Query<ReadOnlyRecordIterator<K, V>> {
    private final KeyRange<K> range;

    private TimestampedRangeWithHeadersQuery(KeyRange<K> range) {
        this.range = range;
    }

    /** The keys between two. Null leaves that end open. */
    public static <K, V> TimestampedRangeWithHeadersQuery<K, V> withRange(@Nullable K lower, @Nullable K upper) {
        return new TimestampedRangeWithHeadersQuery<>(KeyRange.of(lower, upper));
    }

    /** The keys up to this one. */
    public static <K, V> TimestampedRangeWithHeadersQuery<K, V> withUpperBound(K upper) {
        return withRange(null, requireNonNull(upper, "upper"));
    }

    /** The keys from this one on. */
    public static <K, V> TimestampedRangeWithHeadersQuery<K, V> withLowerBound(K lower) {
        return withRange(requireNonNull(lower, "lower"), null);
    }

    /** All keys. */
    public static <K, V> TimestampedRangeWithHeadersQuery<K, V> withNoBounds() {
        return withRange(null, null);
    }

    /** Lists each partition's highest key first. */
    public TimestampedRangeWithHeadersQuery<K, V> withDescendingKeys() {
        return new TimestampedRangeWithHeadersQuery<>(range.in(ResultOrder.DESCENDING));
    }

    /** Lists each partition's lowest key first. */
    public TimestampedRangeWithHeadersQuery<K, V> withAscendingKeys() {
        return new TimestampedRangeWithHeadersQuery<>(range.in(ResultOrder.ASCENDING));
    }

    /** The lowest key, if there is a bound. */
    public Optional<K> lowerBound() {
        return range.lower();
    }

    /** The highest key, if there is a bound. */
    public Optional<K> upperBound() {
        return range.upper();
    }

    /** The order by key. */
    public ResultOrder resultOrder() {
        return range.order();
    }
}
