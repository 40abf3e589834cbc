package dev.millrace.streams.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.state.Table;
import dev.millrace.streams.kstream.Aggregator;
import dev.millrace.streams.kstream.Initializer;
import dev.millrace.streams.kstream.Reducer;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Takes a record into an aggregate. Counting, reducing and aggregating differ only in this. */
@FunctionalInterface
public interface Fold<K extends @Nullable Object, V extends @Nullable Object, A extends @Nullable Object> {
    /** The aggregate is null for the first record. */
    A apply(K key, V value, @Nullable A aggregate);

    static <K extends @Nullable Object, V extends @Nullable Object> Fold<K, V, Long> counting() {
        return (key, value, count) -> count == null ? 1L : count + 1;
    }

    static <K extends @Nullable Object, V extends @Nullable Object> Fold<K, V, V> reducing(Reducer<V> reducer) {
        requireNonNull(reducer, "reducer");
        return (key, value, aggregate) -> aggregate == null ? value : reducer.apply(aggregate, value);
    }

    static <K extends @Nullable Object, V extends @Nullable Object, A extends @Nullable Object>
            Fold<K, V, A> aggregating(Initializer<A> initializer, Aggregator<? super K, ? super V, A> aggregator) {
        requireNonNull(initializer, "initializer");
        requireNonNull(aggregator, "aggregator");
        return (key, value, aggregate) ->
                aggregator.apply(key, value, aggregate == null ? initializer.apply() : aggregate);
    }

    /** Updates a row, whose timestamp is the highest that went into it. */
    default void into(Table<K, A>.Row row, K key, V value, long timestamp, Headers headers) {
        A next = apply(key, value, row.value());
        row.set(next, Math.max(timestamp, row.timestamp()), timestamp, headers);
    }
}
