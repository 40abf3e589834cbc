package dev.millrace.streams.state;

import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.internal.state.Partitions;
import dev.millrace.streams.processor.StateStore;

/** The kinds of store that can be queried. A store that keeps more than a kind asks for is accepted, and shown as that kind. */
public final class QueryableStoreTypes {
    /** There is no need for an instance. */
    public QueryableStoreTypes() {}

    /** Any key-value store, with bare values. */
    public static <K, V> QueryableStoreType<ReadOnlyKeyValueStore<K, V>> keyValueStore() { return new KeyValueStoreType<>(); }

    /** A key-value store with timestamps. */
    public static <K, V> QueryableStoreType<ReadOnlyKeyValueStore<K, ValueAndTimestamp<V>>> timestampedKeyValueStore() { return new TimestampedKeyValueStoreType<>(); }

    /** A key-value store with timestamps and headers. */
    public static <K, V> QueryableStoreType<ReadOnlyKeyValueStore<K, ValueTimestampHeaders<V>>> timestampedKeyValueStoreWithHeaders() { return new TimestampedKeyValueStoreWithHeadersType<>(); }

    /** Any window store, with bare values. */
    public static <K, V> QueryableStoreType<ReadOnlyWindowStore<K, V>> windowStore() { return new WindowStoreType<>(); }

    /** A window store with timestamps. */
    public static <K, V> QueryableStoreType<ReadOnlyWindowStore<K, ValueAndTimestamp<V>>> timestampedWindowStore() { return new TimestampedWindowStoreType<>(); }

    /** A window store with timestamps and headers. */
    public static <K, V> QueryableStoreType<ReadOnlyWindowStore<K, ValueTimestampHeaders<V>>> timestampedWindowStoreWithHeaders() { return new TimestampedWindowStoreWithHeadersType<>(); }

    /** Any session store, with bare aggregates. */
    public static <K, V> QueryableStoreType<ReadOnlySessionStore<K, V>> sessionStore() { return new SessionStoreType<>(); }

    /** A session store with headers. */
    public static <K, V> QueryableStoreType<ReadOnlySessionStore<K, AggregationWithHeaders<V>>> sessionStoreWithHeaders() { return new SessionStoreWithHeadersType<>(); }

    private abstract static class QueryableStoreTypeMatcher<T> implements QueryableStoreType<T> {
        private final Class<?> kind;
        private final DslStoreFormat format;

        QueryableStoreTypeMatcher(Class<?> kind, DslStoreFormat format) { this.kind = kind; this.format = format; }

        @Override public boolean accepts(StateStore stateStore) { return kind.isInstance(stateStore) && Partitions.canShow(stateStore, format); }

        Partitions partitions(StateStoreProvider provider, String name) { return new Partitions(provider, name, this, format); }
    }

    /** The type that {@link #keyValueStore} returns. */
    public static class KeyValueStoreType<K, V> extends QueryableStoreTypeMatcher<ReadOnlyKeyValueStore<K, V>> {
        KeyValueStoreType() { super(ReadOnlyKeyValueStore.class, DslStoreFormat.PLAIN); }

        @Override public ReadOnlyKeyValueStore<K, V> create(StateStoreProvider storeProvider, String storeName) { return new CompositeKeyValueStore<>(partitions(storeProvider, storeName)); }
    }

    
    private static class TimestampedKeyValueStoreType<K, V> extends QueryableStoreTypeMatcher<ReadOnlyKeyValueStore<K, ValueAndTimestamp<V>>> {
        TimestampedKeyValueStoreType() { super(ReadOnlyKeyValueStore.class, DslStoreFormat.TIMESTAMPED); }

        @Override public ReadOnlyKeyValueStore<K, ValueAndTimestamp<V>> create(StateStoreProvider storeProvider, String storeName) { return new CompositeKeyValueStore<>(partitions(storeProvider, storeName)); }
    }

    
    private static class TimestampedKeyValueStoreWithHeadersType<K, V> extends QueryableStoreTypeMatcher<ReadOnlyKeyValueStore<K, ValueTimestampHeaders<V>>> {
        TimestampedKeyValueStoreWithHeadersType() { super(ReadOnlyKeyValueStore.class, DslStoreFormat.HEADERS); }

        @Override public ReadOnlyKeyValueStore<K, ValueTimestampHeaders<V>> create(StateStoreProvider storeProvider, String storeName) { return new CompositeKeyValueStore<>(partitions(storeProvider, storeName)); }
    }

    /** The type that {@link #windowStore} returns. */
    public static class WindowStoreType<K, V> extends QueryableStoreTypeMatcher<ReadOnlyWindowStore<K, V>> {
        WindowStoreType() { super(ReadOnlyWindowStore.class, DslStoreFormat.PLAIN); }

        @Override public ReadOnlyWindowStore<K, V> create(StateStoreProvider storeProvider, String storeName) { return new CompositeWindowStore<>(partitions(storeProvider, storeName)); }
    }

    
    private static class TimestampedWindowStoreType<K, V> extends QueryableStoreTypeMatcher<ReadOnlyWindowStore<K, ValueAndTimestamp<V>>> {
        TimestampedWindowStoreType() { super(ReadOnlyWindowStore.class, DslStoreFormat.TIMESTAMPED); }

        @Override public ReadOnlyWindowStore<K, ValueAndTimestamp<V>> create(StateStoreProvider storeProvider, String storeName) { return new CompositeWindowStore<>(partitions(storeProvider, storeName)); }
    }

    
    private static class TimestampedWindowStoreWithHeadersType<K, V> extends QueryableStoreTypeMatcher<ReadOnlyWindowStore<K, ValueTimestampHeaders<V>>> {
        TimestampedWindowStoreWithHeadersType() { super(ReadOnlyWindowStore.class, DslStoreFormat.HEADERS); }

        @Override public ReadOnlyWindowStore<K, ValueTimestampHeaders<V>> create(StateStoreProvider storeProvider, String storeName) { return new CompositeWindowStore<>(partitions(storeProvider, storeName)); }
    }

    /** The type that {@link #sessionStore} returns. */
    public static class SessionStoreType<K, V> extends QueryableStoreTypeMatcher<ReadOnlySessionStore<K, V>> {
        SessionStoreType() { super(ReadOnlySessionStore.class, DslStoreFormat.PLAIN); }

        @Override public ReadOnlySessionStore<K, V> create(StateStoreProvider storeProvider, String storeName) { return new CompositeSessionStore<>(partitions(storeProvider, storeName)); }
    }

    /** The type that {@link #sessionStoreWithHeaders} returns. */
    public static class SessionStoreWithHeadersType<K, V> extends QueryableStoreTypeMatcher<ReadOnlySessionStore<K, AggregationWithHeaders<V>>> {
        SessionStoreWithHeadersType() { super(ReadOnlySessionStore.class, DslStoreFormat.HEADERS); }

        @Override public ReadOnlySessionStore<K, AggregationWithHeaders<V>> create(StateStoreProvider storeProvider, String storeName) { return new CompositeSessionStore<>(partitions(storeProvider, storeName)); }
    }
}
