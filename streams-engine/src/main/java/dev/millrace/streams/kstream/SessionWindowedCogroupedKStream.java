package dev.millrace.streams.kstream;

import dev.millrace.streams.state.SessionStore;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** Several streams that are ready to be aggregated together, by key and session. */
public interface SessionWindowedCogroupedKStream<K extends @Nullable Object, V extends @Nullable Object> {
    /**
     * As {@link #aggregate(Initializer, Merger, Named, Materialized)},
     * with a generated name and no options for a store.
     */
    default KTable<Windowed<K>, V> aggregate(Initializer<V> initializer, Merger<? super K, V> sessionMerger) {
        return aggregate(initializer, sessionMerger, Named.NONE, Materialized.absent());
    }

    /** As {@link #aggregate(Initializer, Merger, Named, Materialized)}, with a generated name. */
    default KTable<Windowed<K>, V> aggregate(
            Initializer<V> initializer,
            Merger<? super K, V> sessionMerger,
            Materialized<K, V, SessionStore<Bytes, byte[]>> materialized) {
        return aggregate(initializer, sessionMerger, Named.NONE, materialized);
    }

    /** As {@link #aggregate(Initializer, Merger, Named, Materialized)}, with no options for a store. */
    default KTable<Windowed<K>, V> aggregate(
            Initializer<V> initializer, Merger<? super K, V> sessionMerger, Named named) {
        return aggregate(initializer, sessionMerger, named, Materialized.absent());
    }

    /** Folds the records of each session into an aggregate. The merger combines sessions that a record joins. */
    KTable<Windowed<K>, V> aggregate(
            Initializer<V> initializer,
            Merger<? super K, V> sessionMerger,
            Named named,
            Materialized<K, V, SessionStore<Bytes, byte[]>> materialized);
}
