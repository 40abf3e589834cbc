package dev.millrace.streams.state;

import dev.millrace.streams.internal.state.PlainViews;
import dev.millrace.streams.internal.state.QueriedKeyValues;
import dev.millrace.streams.internal.state.QueriedWindows;
import dev.millrace.streams.processor.StateStore;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** The views that {@code KafkaStreams.store} can give. The plain ones also read timestamped stores. */
public final class QueryableStoreTypes {
    private QueryableStoreTypes() {}

    /** A key-value store's values. */
    public static <K, V> QueryableStoreType<ReadOnlyKeyValueStore<K, V>> keyValueStore() {
        return new Kind<>(KeyValueStore.class, true, QueriedKeyValues::new);
    }

    /** A key-value store's values with their timestamps. */
    public static <K, V> QueryableStoreType<ReadOnlyKeyValueStore<K, ValueAndTimestamp<V>>> timestampedKeyValueStore() {
        return new Kind<>(TimestampedKeyValueStore.class, false, QueriedKeyValues::new);
    }

    /** A window store's values. */
    public static <K, V> QueryableStoreType<ReadOnlyWindowStore<K, V>> windowStore() {
        return new Kind<>(WindowStore.class, true, QueriedWindows::new);
    }

    /** A window store's values with their timestamps. */
    public static <K, V> QueryableStoreType<ReadOnlyWindowStore<K, ValueAndTimestamp<V>>> timestampedWindowStore() {
        return new Kind<>(TimestampedWindowStore.class, false, QueriedWindows::new);
    }

    private record Kind<T>(Class<?> accepted, boolean plain, Function<Supplier<List<StateStore>>, T> view)
            implements QueryableStoreType<T> {
        @Override
        public boolean accepts(StateStore store) {
            return accepted.isInstance(store);
        }

        @Override
        public T create(StateStoreProvider provider, String storeName) {
            return view.apply(() -> {
                List<StateStore> stores = provider.stores(storeName, this);
                return plain ? stores.stream().map(PlainViews::of).toList() : stores;
            });
        }
    }
}
