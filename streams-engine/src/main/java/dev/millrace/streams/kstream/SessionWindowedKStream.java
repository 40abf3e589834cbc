package dev.millrace.streams.kstream;

import dev.millrace.streams.state.SessionStore;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A stream whose records are ready to be aggregated by key and session. When a session grows, the result for its old
 * bounds is deleted.
 */
public interface SessionWindowedKStream<K extends @Nullable Object, V extends @Nullable Object> {
    /** As {@link #count(Named, Materialized)}, with a generated name and no options for a store. */
    default KTable<Windowed<K>, Long> count() {
        return count(Named.NONE, Materialized.absent());
    }

    /** As {@link #count(Named, Materialized)}, with a generated name. */
    default KTable<Windowed<K>, Long> count(Materialized<K, Long, SessionStore<Bytes, byte[]>> materialized) {
        return count(Named.NONE, materialized);
    }

    /** As {@link #count(Named, Materialized)}, with no options for a store. */
    default KTable<Windowed<K>, Long> count(Named named) {
        return count(named, Materialized.absent());
    }

    /** Counts the records of each session. */
    KTable<Windowed<K>, Long> count(Named named, Materialized<K, Long, SessionStore<Bytes, byte[]>> materialized);

    /** As {@link #reduce(Reducer, Named, Materialized)}, with a generated name and no options for a store. */
    default KTable<Windowed<K>, V> reduce(Reducer<V> reducer) {
        return reduce(reducer, Named.NONE, Materialized.absent());
    }

    /** As {@link #reduce(Reducer, Named, Materialized)}, with a generated name. */
    default KTable<Windowed<K>, V> reduce(
            Reducer<V> reducer, Materialized<K, V, SessionStore<Bytes, byte[]>> materialized) {
        return reduce(reducer, Named.NONE, materialized);
    }

    /** As {@link #reduce(Reducer, Named, Materialized)}, with no options for a store. */
    default KTable<Windowed<K>, V> reduce(Reducer<V> reducer, Named named) {
        return reduce(reducer, named, Materialized.absent());
    }

    /** Combines the values of each session, and the sessions that a record joins. */
    KTable<Windowed<K>, V> reduce(
            Reducer<V> reducer, Named named, Materialized<K, V, SessionStore<Bytes, byte[]>> materialized);

    /**
     * As {@link #aggregate(Initializer, Aggregator, Merger, Named, Materialized)},
     * with a generated name and no options for a store.
     */
    default <VOut extends @Nullable Object> KTable<Windowed<K>, VOut> aggregate(
            Initializer<VOut> initializer,
            Aggregator<? super K, ? super V, VOut> aggregator,
            Merger<? super K, VOut> sessionMerger) {
        return aggregate(initializer, aggregator, sessionMerger, Named.NONE, Materialized.absent());
    }

    /** As {@link #aggregate(Initializer, Aggregator, Merger, Named, Materialized)}, with a generated name. */
    default <VOut extends @Nullable Object> KTable<Windowed<K>, VOut> aggregate(
            Initializer<VOut> initializer,
            Aggregator<? super K, ? super V, VOut> aggregator,
            Merger<? super K, VOut> sessionMerger,
            Materialized<K, VOut, SessionStore<Bytes, byte[]>> materialized) {
        return aggregate(initializer, aggregator, sessionMerger, Named.NONE, materialized);
    }

    /** As {@link #aggregate(Initializer, Aggregator, Merger, Named, Materialized)}, with no options for a store. */
    default <VOut extends @Nullable Object> KTable<Windowed<K>, VOut> aggregate(
            Initializer<VOut> initializer,
            Aggregator<? super K, ? super V, VOut> aggregator,
            Merger<? super K, VOut> sessionMerger,
            Named named) {
        return aggregate(initializer, aggregator, sessionMerger, named, Materialized.absent());
    }

    /** Folds the records of each session into an aggregate. The merger combines sessions that a record joins. */
    <VOut extends @Nullable Object> KTable<Windowed<K>, VOut> aggregate(
            Initializer<VOut> initializer,
            Aggregator<? super K, ? super V, VOut> aggregator,
            Merger<? super K, VOut> sessionMerger,
            Named named,
            Materialized<K, VOut, SessionStore<Bytes, byte[]>> materialized);

    /** Chooses between emitting each update, as by default, and one result for each session. */
    SessionWindowedKStream<K, V> emitStrategy(EmitStrategy emitStrategy);
}
