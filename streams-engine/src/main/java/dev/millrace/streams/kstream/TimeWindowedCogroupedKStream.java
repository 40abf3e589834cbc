package dev.millrace.streams.kstream;

import dev.millrace.streams.state.WindowStore;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** Several streams that are ready to be aggregated together, by key and window. */
public interface TimeWindowedCogroupedKStream<K extends @Nullable Object, V extends @Nullable Object> {
    /** As {@link #aggregate(Initializer, Named, Materialized)}, with a generated name and no options for a store. */
    default KTable<Windowed<K>, V> aggregate(Initializer<V> initializer) {
        return aggregate(initializer, Named.NONE, Materialized.absent());
    }

    /** As {@link #aggregate(Initializer, Named, Materialized)}, with a generated name. */
    default KTable<Windowed<K>, V> aggregate(
            Initializer<V> initializer, Materialized<K, V, WindowStore<Bytes, byte[]>> materialized) {
        return aggregate(initializer, Named.NONE, materialized);
    }

    /** As {@link #aggregate(Initializer, Named, Materialized)}, with no options for a store. */
    default KTable<Windowed<K>, V> aggregate(Initializer<V> initializer, Named named) {
        return aggregate(initializer, named, Materialized.absent());
    }

    /** Folds the records of each key and window into an aggregate. */
    KTable<Windowed<K>, V> aggregate(
            Initializer<V> initializer, Named named, Materialized<K, V, WindowStore<Bytes, byte[]>> materialized);
}
