package dev.millrace.streams.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.state.KeyValueIterator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks a key-value store for a range of keys. Bounds are included, and compared as bytes. */
public final class RangeQuery<K, V> implements Query<KeyValueIterator<K, V>> {
    private final KeyRange<K> range;

    private RangeQuery(KeyRange<K> range) {
        this.range = range;
    }

    /** The keys between two. Null leaves that end open. */
    public static <K, V> RangeQuery<K, V> withRange(@Nullable K lower, @Nullable K upper) {
        return new RangeQuery<>(KeyRange.of(lower, upper));
    }

    /** The keys up to this one. */
    public static <K, V> RangeQuery<K, V> withUpperBound(K upper) {
        return withRange(null, requireNonNull(upper, "upper"));
    }

    /** The keys from this one on. */
    public static <K, V> RangeQuery<K, V> withLowerBound(K lower) {
        return withRange(requireNonNull(lower, "lower"), null);
    }

    /** All keys. */
    public static <K, V> RangeQuery<K, V> withNoBounds() {
        return withRange(null, null);
    }

    /** Lists each partition's highest key first. */
    public RangeQuery<K, V> withDescendingKeys() {
        return new RangeQuery<>(range.in(ResultOrder.DESCENDING));
    }

    /** Lists each partition's lowest key first. */
    public RangeQuery<K, V> withAscendingKeys() {
        return new RangeQuery<>(range.in(ResultOrder.ASCENDING));
    }

    /** The lowest key, if there is a bound. */
    public Optional<K> getLowerBound() {
        return range.lower();
    }

    /** The highest key, if there is a bound. */
    public Optional<K> getUpperBound() {
        return range.upper();
    }

    /** The order by key. */
    public ResultOrder resultOrder() {
        return range.order();
    }
}
