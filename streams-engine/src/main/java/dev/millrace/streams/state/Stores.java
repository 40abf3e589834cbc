package dev.millrace.streams.state;

import dev.millrace.streams.DslStoreFormat;
import java.time.Duration;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/**
 * Describes stores. A supplier says where the bytes live, and a builder adds the serdes. A persistent store lives in
 * memory as far as the budget allows, and in RocksDB beyond; an in-memory store never touches the disk.
 */
public final class Stores {
    /** There is no need for an instance. */
    public Stores() {}

    /** A persistent key-value store. */
    public static KeyValueBytesStoreSupplier persistentKeyValueStore(String name) { return Suppliers.keyValue(Shape.keyValue(name, true, DslStoreFormat.PLAIN)); }

    /** A persistent key-value store that keeps timestamps. */
    public static KeyValueBytesStoreSupplier persistentTimestampedKeyValueStore(String name) { return Suppliers.keyValue(Shape.keyValue(name, true, DslStoreFormat.TIMESTAMPED)); }

    /** A persistent key-value store that keeps timestamps and headers. */
    public static KeyValueBytesStoreSupplier persistentTimestampedKeyValueStoreWithHeaders(String name) { return Suppliers.keyValue(Shape.keyValue(name, true, DslStoreFormat.HEADERS)); }

    /** A persistent versioned store, which keeps past versions for so long. */
    public static VersionedBytesStoreSupplier persistentVersionedKeyValueStore(String name, Duration historyRetention) { return Suppliers.versioned(Shape.versioned(name, Millis.of(historyRetention, "historyRetention"))); }

    /** The same. The interval must be positive, but has no effect: versions expire by key, not by segment. */
    public static VersionedBytesStoreSupplier persistentVersionedKeyValueStore(String name, Duration historyRetention, Duration segmentInterval) {
        if (Millis.of(segmentInterval, "segmentInterval") < 1) { throw new IllegalArgumentException("The segmentInterval of the store \"%s\" is zero. Make it positive.".formatted(name)); }
        return persistentVersionedKeyValueStore(name, historyRetention);
    }

    /** An in-memory key-value store, for any builder of key-value stores. */
    public static KeyValueBytesStoreSupplier inMemoryKeyValueStore(String name) { return Suppliers.keyValue(Shape.keyValue(name, false, DslStoreFormat.PLAIN)); }

    /** An in-memory key-value store that deletes the least recently used key once it has more than so many. */
    public static KeyValueBytesStoreSupplier lruMap(String name, int maxCacheSize) { return Suppliers.keyValue(Shape.lru(name, maxCacheSize)); }

    /** A persistent window store. The retention must cover a window and its grace period. */
    public static WindowBytesStoreSupplier persistentWindowStore(String name, Duration retentionPeriod, Duration windowSize, boolean retainDuplicates) throws IllegalArgumentException { return windows(name, true, DslStoreFormat.PLAIN, retentionPeriod, windowSize, retainDuplicates); }

    /** A persistent window store that keeps timestamps. */
    public static WindowBytesStoreSupplier persistentTimestampedWindowStore(String name, Duration retentionPeriod, Duration windowSize, boolean retainDuplicates) throws IllegalArgumentException { return windows(name, true, DslStoreFormat.TIMESTAMPED, retentionPeriod, windowSize, retainDuplicates); }

    /** A persistent window store that keeps timestamps and headers. */
    public static WindowBytesStoreSupplier persistentTimestampedWindowStoreWithHeaders(String name, Duration retentionPeriod, Duration windowSize, boolean retainDuplicates) throws IllegalArgumentException { return windows(name, true, DslStoreFormat.HEADERS, retentionPeriod, windowSize, retainDuplicates); }

    /** An in-memory window store, for any builder of window stores. */
    public static WindowBytesStoreSupplier inMemoryWindowStore(String name, Duration retentionPeriod, Duration windowSize, boolean retainDuplicates) throws IllegalArgumentException { return windows(name, false, DslStoreFormat.PLAIN, retentionPeriod, windowSize, retainDuplicates); }

    /** A persistent session store. The retention must cover the inactivity gap and the grace period. */
    public static SessionBytesStoreSupplier persistentSessionStore(String name, Duration retentionPeriod) { return sessions(name, true, DslStoreFormat.PLAIN, retentionPeriod); }

    /** A persistent session store that keeps headers. */
    public static SessionBytesStoreSupplier persistentSessionStoreWithHeaders(String name, Duration retentionPeriod) { return sessions(name, true, DslStoreFormat.HEADERS, retentionPeriod); }

    /** An in-memory session store, for any builder of session stores. */
    public static SessionBytesStoreSupplier inMemorySessionStore(String name, Duration retentionPeriod) { return sessions(name, false, DslStoreFormat.PLAIN, retentionPeriod); }

    /** Builds key-value stores. Here and in the other builders, a null serde stands for the default one. */
    public static <K, V> StoreBuilder<KeyValueStore<K, V>> keyValueStoreBuilder(KeyValueBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) { return new Definition<>(supplier, Shape.of(supplier), DslStoreFormat.PLAIN, keySerde, valueSerde); }

    /** Builds key-value stores with timestamps. */
    public static <K, V> StoreBuilder<TimestampedKeyValueStore<K, V>> timestampedKeyValueStoreBuilder(KeyValueBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) { return new Definition<>(supplier, Shape.of(supplier), DslStoreFormat.TIMESTAMPED, keySerde, valueSerde); }

    /** Builds key-value stores with timestamps and headers. */
    public static <K, V> StoreBuilder<TimestampedKeyValueStoreWithHeaders<K, V>> timestampedKeyValueStoreWithHeadersBuilder(KeyValueBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) { return new Definition<>(supplier, Shape.of(supplier), DslStoreFormat.HEADERS, keySerde, valueSerde); }

    /** Builds versioned stores, which are never cached. */
    public static <K, V> StoreBuilder<VersionedKeyValueStore<K, V>> versionedKeyValueStoreBuilder(VersionedBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) { return new Definition<>(supplier, Shape.of(supplier), DslStoreFormat.TIMESTAMPED, keySerde, valueSerde); }

    /** Builds window stores. Those that retain duplicates are never cached. */
    public static <K, V> StoreBuilder<WindowStore<K, V>> windowStoreBuilder(WindowBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) { return new Definition<>(supplier, Shape.of(supplier), DslStoreFormat.PLAIN, keySerde, valueSerde); }

    /** Builds window stores with timestamps. */
    public static <K, V> StoreBuilder<TimestampedWindowStore<K, V>> timestampedWindowStoreBuilder(WindowBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) { return new Definition<>(supplier, Shape.of(supplier), DslStoreFormat.TIMESTAMPED, keySerde, valueSerde); }

    /** Builds window stores with timestamps and headers. */
    public static <K, V> StoreBuilder<TimestampedWindowStoreWithHeaders<K, V>> timestampedWindowStoreWithHeadersBuilder(WindowBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) { return new Definition<>(supplier, Shape.of(supplier), DslStoreFormat.HEADERS, keySerde, valueSerde); }

    /** Builds session stores. */
    public static <K, V> StoreBuilder<SessionStore<K, V>> sessionStoreBuilder(SessionBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) { return new Definition<>(supplier, Shape.of(supplier), DslStoreFormat.PLAIN, keySerde, valueSerde); }

    /** Builds session stores with headers. */
    public static <K, V> StoreBuilder<SessionStoreWithHeaders<K, V>> sessionStoreWithHeadersBuilder(SessionBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) { return new Definition<>(supplier, Shape.of(supplier), DslStoreFormat.HEADERS, keySerde, valueSerde); }

    static WindowBytesStoreSupplier windows(String name, boolean persistent, DslStoreFormat format, Duration retention, Duration size, boolean duplicates) {
        return Suppliers.window(Shape.window(name, persistent, format, Millis.of(retention, "retentionPeriod"), Millis.of(size, "windowSize"), duplicates));
    }

    private static SessionBytesStoreSupplier sessions(String name, boolean persistent, DslStoreFormat format, Duration retention) {
        return Suppliers.session(Shape.session(name, persistent, format, Millis.of(retention, "retentionPeriod")));
    }
}
