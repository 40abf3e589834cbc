package dev.millrace.streams.kstream;

import dev.millrace.streams.state.WindowStore;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A stream whose records are ready to be aggregated by key and window. A record is dropped for each window that has
 * closed, and altogether if its key is null.
 */
public interface TimeWindowedKStream<K extends @Nullable Object, V extends @Nullable Object> {
    /** As {@link #count(Named, Materialized)}, with a generated name and no options for a store. */
    default KTable<Windowed<K>, Long> count() {
        return count(Named.NONE, Materialized.absent());
    }

    /** As {@link #count(Named, Materialized)}, with a generated name. */
    default KTable<Windowed<K>, Long> count(Materialized<K, Long, WindowStore<Bytes, byte[]>> materialized) {
        return count(Named.NONE, materialized);
    }

    /** As {@link #count(Named, Materialized)}, with no options for a store. */
    default KTable<Windowed<K>, Long> count(Named named) {
        return count(named, Materialized.absent());
    }

    /** Counts the records of each key and window. */
    KTable<Windowed<K>, Long> count(Named named, Materialized<K, Long, WindowStore<Bytes, byte[]>> materialized);

    /** As {@link #reduce(Reducer, Named, Materialized)}, with a generated name and no options for a store. */
    default KTable<Windowed<K>, V> reduce(Reducer<V> reducer) {
        return reduce(reducer, Named.NONE, Materialized.absent());
    }

    /** As {@link #reduce(Reducer, Named, Materialized)}, with a generated name. */
    default KTable<Windowed<K>, V> reduce(
            Reducer<V> reducer, Materialized<K, V, WindowStore<Bytes, byte[]>> materialized) {
        return reduce(reducer, Named.NONE, materialized);
    }

    /** As {@link #reduce(Reducer, Named, Materialized)}, with no options for a store. */
    default KTable<Windowed<K>, V> reduce(Reducer<V> reducer, Named named) {
        return reduce(reducer, named, Materialized.absent());
    }

    /** Combines the values of each key and window. The first is taken as it is. */
    KTable<Windowed<K>, V> reduce(
            Reducer<V> reducer, Named named, Materialized<K, V, WindowStore<Bytes, byte[]>> materialized);

    /**
     * As {@link #aggregate(Initializer, Aggregator, Named, Materialized)},
     * with a generated name and no options for a store.
     */
    default <VOut extends @Nullable Object> KTable<Windowed<K>, VOut> aggregate(
            Initializer<VOut> initializer, Aggregator<? super K, ? super V, VOut> aggregator) {
        return aggregate(initializer, aggregator, Named.NONE, Materialized.absent());
    }

    /** As {@link #aggregate(Initializer, Aggregator, Named, Materialized)}, with a generated name. */
    default <VOut extends @Nullable Object> KTable<Windowed<K>, VOut> aggregate(
            Initializer<VOut> initializer,
            Aggregator<? super K, ? super V, VOut> aggregator,
            Materialized<K, VOut, WindowStore<Bytes, byte[]>> materialized) {
        return aggregate(initializer, aggregator, Named.NONE, materialized);
    }

    /** As {@link #aggregate(Initializer, Aggregator, Named, Materialized)}, with no options for a store. */
    default <VOut extends @Nullable Object> KTable<Windowed<K>, VOut> aggregate(
            Initializer<VOut> initializer, Aggregator<? super K, ? super V, VOut> aggregator, Named named) {
        return aggregate(initializer, aggregator, named, Materialized.absent());
    }

    /** Folds the records of each key and window into an aggregate. */
    <VOut extends @Nullable Object> KTable<Windowed<K>, VOut> aggregate(
            Initializer<VOut> initializer,
            Aggregator<? super K, ? super V, VOut> aggregator,
            Named named,
            Materialized<K, VOut, WindowStore<Bytes, byte[]>> materialized);

    /** Chooses between emitting each update, as by default, and one result for each window. */
    TimeWindowedKStream<K, V> emitStrategy(EmitStrategy emitStrategy);
}
