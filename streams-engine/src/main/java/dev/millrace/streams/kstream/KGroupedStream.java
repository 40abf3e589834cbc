package dev.millrace.streams.kstream;

import dev.millrace.streams.state.KeyValueStore;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A stream whose records are ready to be aggregated by key. Without windows, a record with a null key or value is
 * dropped. A result's timestamp is the highest that went into it.
 */
public interface KGroupedStream<K extends @Nullable Object, V extends @Nullable Object> {
    /** As {@link #count(Named, Materialized)}, with a generated name and no options for a store. */
    default KTable<K, Long> count() {
        return count(Named.NONE, Materialized.absent());
    }

    /** As {@link #count(Named, Materialized)}, with a generated name. */
    default KTable<K, Long> count(Materialized<K, Long, KeyValueStore<Bytes, byte[]>> materialized) {
        return count(Named.NONE, materialized);
    }

    /** As {@link #count(Named, Materialized)}, with no options for a store. */
    default KTable<K, Long> count(Named named) {
        return count(named, Materialized.absent());
    }

    /** Counts each key's records. */
    KTable<K, Long> count(Named named, Materialized<K, Long, KeyValueStore<Bytes, byte[]>> materialized);

    /** As {@link #reduce(Reducer, Named, Materialized)}, with a generated name and no options for a store. */
    default KTable<K, V> reduce(Reducer<V> reducer) {
        return reduce(reducer, Named.NONE, Materialized.absent());
    }

    /** As {@link #reduce(Reducer, Named, Materialized)}, with a generated name. */
    default KTable<K, V> reduce(Reducer<V> reducer, Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized) {
        return reduce(reducer, Named.NONE, materialized);
    }

    /** Combines each key's values. The first is taken as it is. */
    KTable<K, V> reduce(Reducer<V> reducer, Named named, Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized);

    /**
     * As {@link #aggregate(Initializer, Aggregator, Named, Materialized)},
     * with a generated name and no options for a store.
     */
    default <VOut extends @Nullable Object> KTable<K, VOut> aggregate(
            Initializer<VOut> initializer, Aggregator<? super K, ? super V, VOut> aggregator) {
        return aggregate(initializer, aggregator, Named.NONE, Materialized.absent());
    }

    /** As {@link #aggregate(Initializer, Aggregator, Named, Materialized)}, with a generated name. */
    default <VOut extends @Nullable Object> KTable<K, VOut> aggregate(
            Initializer<VOut> initializer,
            Aggregator<? super K, ? super V, VOut> aggregator,
            Materialized<K, VOut, KeyValueStore<Bytes, byte[]>> materialized) {
        return aggregate(initializer, aggregator, Named.NONE, materialized);
    }

    /** Folds each key's records into an aggregate. */
    <VOut extends @Nullable Object> KTable<K, VOut> aggregate(
            Initializer<VOut> initializer,
            Aggregator<? super K, ? super V, VOut> aggregator,
            Named named,
            Materialized<K, VOut, KeyValueStore<Bytes, byte[]>> materialized);

    /** Aggregates by key and by each window that holds the record. */
    <W extends Window> TimeWindowedKStream<K, V> windowedBy(Windows<W> windows);

    /** Aggregates by sliding windows. */
    TimeWindowedKStream<K, V> windowedBy(SlidingWindows windows);

    /** Aggregates by sessions. */
    SessionWindowedKStream<K, V> windowedBy(SessionWindows windows);

    /** Begins an aggregate that other streams can add to. */
    <VOut extends @Nullable Object> CogroupedKStream<K, VOut> cogroup(
            Aggregator<? super K, ? super V, VOut> aggregator);
}
