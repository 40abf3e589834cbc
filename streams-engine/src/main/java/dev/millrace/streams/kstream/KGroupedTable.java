package dev.millrace.streams.kstream;

import dev.millrace.streams.state.KeyValueStore;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** A table whose rows are ready to be aggregated by a new key. An update takes the old row out and puts the new one in. */
public interface KGroupedTable<K extends @Nullable Object, V extends @Nullable Object> {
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

    /** Counts the rows of each group. A group that empties stays, at zero. */
    KTable<K, Long> count(Named named, Materialized<K, Long, KeyValueStore<Bytes, byte[]>> materialized);

    /**
     * As {@link #reduce(Reducer, Reducer, Named, Materialized)},
     * with a generated name and no options for a store.
     */
    default KTable<K, V> reduce(Reducer<V> adder, Reducer<V> subtractor) {
        return reduce(adder, subtractor, Named.NONE, Materialized.absent());
    }

    /** As {@link #reduce(Reducer, Reducer, Named, Materialized)}, with a generated name. */
    default KTable<K, V> reduce(
            Reducer<V> adder, Reducer<V> subtractor, Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized) {
        return reduce(adder, subtractor, Named.NONE, materialized);
    }

    /** Combines the values of each group. The first is taken as it is. */
    KTable<K, V> reduce(
            Reducer<V> adder,
            Reducer<V> subtractor,
            Named named,
            Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized);

    /**
     * As {@link #aggregate(Initializer, Aggregator, Aggregator, Named, Materialized)},
     * with a generated name and no options for a store.
     */
    default <VR extends @Nullable Object> KTable<K, VR> aggregate(
            Initializer<VR> initializer,
            Aggregator<? super K, ? super V, VR> adder,
            Aggregator<? super K, ? super V, VR> subtractor) {
        return aggregate(initializer, adder, subtractor, Named.NONE, Materialized.absent());
    }

    /** As {@link #aggregate(Initializer, Aggregator, Aggregator, Named, Materialized)}, with a generated name. */
    default <VR extends @Nullable Object> KTable<K, VR> aggregate(
            Initializer<VR> initializer,
            Aggregator<? super K, ? super V, VR> adder,
            Aggregator<? super K, ? super V, VR> subtractor,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized) {
        return aggregate(initializer, adder, subtractor, Named.NONE, materialized);
    }

    /**
     * As {@link #aggregate(Initializer, Aggregator, Aggregator, Named, Materialized)},
     * with no options for a store.
     */
    default <VR extends @Nullable Object> KTable<K, VR> aggregate(
            Initializer<VR> initializer,
            Aggregator<? super K, ? super V, VR> adder,
            Aggregator<? super K, ? super V, VR> subtractor,
            Named named) {
        return aggregate(initializer, adder, subtractor, named, Materialized.absent());
    }

    /** Folds the rows of each group into an aggregate. The subtractor runs before the adder. */
    <VR extends @Nullable Object> KTable<K, VR> aggregate(
            Initializer<VR> initializer,
            Aggregator<? super K, ? super V, VR> adder,
            Aggregator<? super K, ? super V, VR> subtractor,
            Named named,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized);
}
