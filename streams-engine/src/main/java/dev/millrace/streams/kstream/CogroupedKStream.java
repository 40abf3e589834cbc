package dev.millrace.streams.kstream;

import dev.millrace.streams.state.KeyValueStore;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** Several grouped streams, each with an aggregator of its own, that build one aggregate in one store. */
public interface CogroupedKStream<K extends @Nullable Object, VOut extends @Nullable Object> {
    /** Adds a stream, which must be partitioned like the others. */
    <V extends @Nullable Object> CogroupedKStream<K, VOut> cogroup(
            KGroupedStream<K, V> groupedStream, Aggregator<? super K, ? super V, VOut> aggregator);

    /** As {@link #aggregate(Initializer, Named, Materialized)}, with a generated name and no options for a store. */
    default KTable<K, VOut> aggregate(Initializer<VOut> initializer) {
        return aggregate(initializer, Named.NONE, Materialized.absent());
    }

    /** As {@link #aggregate(Initializer, Named, Materialized)}, with a generated name. */
    default KTable<K, VOut> aggregate(
            Initializer<VOut> initializer, Materialized<K, VOut, KeyValueStore<Bytes, byte[]>> materialized) {
        return aggregate(initializer, Named.NONE, materialized);
    }

    /** As {@link #aggregate(Initializer, Named, Materialized)}, with no options for a store. */
    default KTable<K, VOut> aggregate(Initializer<VOut> initializer, Named named) {
        return aggregate(initializer, named, Materialized.absent());
    }

    /** Folds the records of each key into an aggregate. */
    KTable<K, VOut> aggregate(
            Initializer<VOut> initializer,
            Named named,
            Materialized<K, VOut, KeyValueStore<Bytes, byte[]>> materialized);

    /** Aggregates by tumbling, hopping or unlimited windows. */
    <W extends Window> TimeWindowedCogroupedKStream<K, VOut> windowedBy(Windows<W> windows);

    /** Aggregates by sliding windows. */
    TimeWindowedCogroupedKStream<K, VOut> windowedBy(SlidingWindows windows);

    /** Aggregates by sessions. */
    SessionWindowedCogroupedKStream<K, VOut> windowedBy(SessionWindows windows);
}
