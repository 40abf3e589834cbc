package dev.millrace.streams.state;

import dev.millrace.streams.internal.state.QueriedKeyValues;
import dev.millrace.streams.internal.state.QueriedSessions;
import dev.millrace.streams.internal.state.QueriedWindows;
import dev.millrace.streams.internal.state.Views;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.internals.StateStoreProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/** The views that {@code KafkaStreams.store} can give. Each also reads a store that keeps more than it shows. */
public final class QueryableStoreTypes {
    /** There is no need for an instance. */
    public QueryableStoreTypes() {}

    /** A key-value store's values. */
    public static <K, V> QueryableStoreType<ReadOnlyKeyValueStore<K, V>> keyValueStore() {
        return new KeyValueStoreType<>();
    }

    /** A key-value store's values with their timestamps. */
    public static <K, V> QueryableStoreType<ReadOnlyKeyValueStore<K, ValueAndTimestamp<V>>> timestampedKeyValueStore() {
        return new TimestampedKeyValueStoreType<>();
    }

    /** A key-value store's values with their timestamps and headers. */
    public static <K, V>
            QueryableStoreType<ReadOnlyKeyValueStore<K, ValueTimestampHeaders<V>>>
                    timestampedKeyValueStoreWithHeaders() {
        return new TimestampedKeyValueStoreWithHeadersType<>();
    }

    /** A window store's values. */
    public static <K, V> QueryableStoreType<ReadOnlyWindowStore<K, V>> windowStore() {
        return new WindowStoreType<>();
    }

    /** A window store's values with their timestamps. */
    public static <K, V> QueryableStoreType<ReadOnlyWindowStore<K, ValueAndTimestamp<V>>> timestampedWindowStore() {
        return new TimestampedWindowStoreType<>();
    }

    /** A window store's values with their timestamps and headers. */
    public static <K, V>
            QueryableStoreType<ReadOnlyWindowStore<K, ValueTimestampHeaders<V>>> timestampedWindowStoreWithHeaders() {
        return new TimestampedWindowStoreWithHeadersType<>();
    }

    /** A session store's aggregates. */
    public static <K, V> QueryableStoreType<ReadOnlySessionStore<K, V>> sessionStore() {
        return new SessionStoreType<>();
    }

    /** A session store's aggregates with their headers. */
    public static <K, V>
            QueryableStoreType<ReadOnlySessionStore<K, AggregationWithHeaders<V>>> sessionStoreWithHeaders() {
        return new SessionStoreWithHeadersType<>();
    }

    /** The type of {@link #keyValueStore}. */
    public static class KeyValueStoreType<K, V> extends QueryableStoreTypeMatcher<ReadOnlyKeyValueStore<K, V>> {
        KeyValueStoreType() {
            super(Views::plain, QueriedKeyValues::new, KeyValueStore.class);
        }
    }

    /** The type of {@link #timestampedKeyValueStore}. */
    public static class TimestampedKeyValueStoreType<K, V>
            extends QueryableStoreTypeMatcher<ReadOnlyKeyValueStore<K, ValueAndTimestamp<V>>> {
        TimestampedKeyValueStoreType() {
            super(
                    Views::timestamped,
                    QueriedKeyValues::new,
                    TimestampedKeyValueStore.class,
                    TimestampedKeyValueStoreWithHeaders.class);
        }
    }

    /** The type of {@link #timestampedKeyValueStoreWithHeaders}. */
    public static class TimestampedKeyValueStoreWithHeadersType<K, V>
            extends QueryableStoreTypeMatcher<ReadOnlyKeyValueStore<K, ValueTimestampHeaders<V>>> {
        TimestampedKeyValueStoreWithHeadersType() {
            super(store -> store, QueriedKeyValues::new, TimestampedKeyValueStoreWithHeaders.class);
        }
    }

    /** The type of {@link #windowStore}. */
    public static class WindowStoreType<K, V> extends QueryableStoreTypeMatcher<ReadOnlyWindowStore<K, V>> {
        WindowStoreType() {
            super(Views::plain, QueriedWindows::new, WindowStore.class);
        }
    }

    /** The type of {@link #timestampedWindowStore}. */
    public static class TimestampedWindowStoreType<K, V>
            extends QueryableStoreTypeMatcher<ReadOnlyWindowStore<K, ValueAndTimestamp<V>>> {
        TimestampedWindowStoreType() {
            super(
                    Views::timestamped,
                    QueriedWindows::new,
                    TimestampedWindowStore.class,
                    TimestampedWindowStoreWithHeaders.class);
        }
    }

    /** The type of {@link #timestampedWindowStoreWithHeaders}. */
    public static class TimestampedWindowStoreWithHeadersType<K, V>
            extends QueryableStoreTypeMatcher<ReadOnlyWindowStore<K, ValueTimestampHeaders<V>>> {
        TimestampedWindowStoreWithHeadersType() {
            super(store -> store, QueriedWindows::new, TimestampedWindowStoreWithHeaders.class);
        }
    }

    /** The type of {@link #sessionStore}. */
    public static class SessionStoreType<K, V> extends QueryableStoreTypeMatcher<ReadOnlySessionStore<K, V>> {
        SessionStoreType() {
            super(Views::plain, QueriedSessions::new, SessionStore.class);
        }
    }

    /** The type of {@link #sessionStoreWithHeaders}. */
    public static class SessionStoreWithHeadersType<K, V>
            extends QueryableStoreTypeMatcher<ReadOnlySessionStore<K, AggregationWithHeaders<V>>> {
        SessionStoreWithHeadersType() {
            super(store -> store, QueriedSessions::new, SessionStoreWithHeaders.class);
        }
    }

    /** What the built-in types share. */
    private abstract static class QueryableStoreTypeMatcher<T> implements QueryableStoreType<T> {
        private final List<Class<?>> accepted;
        private final UnaryOperator<StateStore> narrow;
        private final BiFunction<Supplier<List<StateStore>>, IsolationLevel, T> view;

        QueryableStoreTypeMatcher(
                UnaryOperator<StateStore> narrow,
                BiFunction<Supplier<List<StateStore>>, IsolationLevel, T> view,
                Class<?>... accepted) {
            this.accepted = List.of(accepted);
            this.narrow = narrow;
            this.view = view;
        }

        @Override
        public boolean accepts(StateStore store) {
            for (Class<?> type : accepted) {
                if (type.isInstance(store)) {
                    return true;
                }
            }
            return false;
        }

        @Override
        public T create(StateStoreProvider provider, String storeName) {
            return view.apply(
                    () -> {
                        List<StateStore> stores = new ArrayList<>();
                        for (Object store : provider.stores(storeName, this)) {
                            stores.add(narrow.apply((StateStore) store));
                        }
                        return stores;
                    },
                    provider.defaultIsolationLevel());
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof QueryableStoreTypeMatcher<?> that && accepted.equals(that.accepted);
        }

        @Override
        public int hashCode() {
            return accepted.hashCode();
        }
    }
}
