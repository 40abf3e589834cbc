package dev.millrace.streams.state;

import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.state.Marked;
import dev.millrace.streams.internal.state.Storage;
import dev.millrace.streams.internal.state.StoreDefinition;
import java.time.Duration;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/**
 * Describes stores. A supplier says where the bytes are kept, and a builder adds the serdes.
 *
 * <pre>{@code
 * topology.addStateStore(
 *     Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore("seen"), Serdes.String(), Serdes.Long()), "dedupe");
 * }</pre>
 *
 * <p>A persistent store lives in memory as far as the budget allows, and on RocksDB beyond it. Give a builder a supplier
 * that keeps as much as it shows, or timestamps read as -1 and headers as empty. A store in memory keeps everything, never
 * touches the disk, and is restored in full at each start. A null serde stands for the default.
 */
public final class Stores {
    /** There is no need for an instance. */
    public Stores() {}

    /** A key-value store on RocksDB. */
    public static KeyValueBytesStoreSupplier persistentKeyValueStore(String name) {
        return keyValues(name, DslStoreFormat.PLAIN);
    }

    /** A key-value store on RocksDB that keeps timestamps. */
    public static KeyValueBytesStoreSupplier persistentTimestampedKeyValueStore(String name) {
        return keyValues(name, DslStoreFormat.TIMESTAMPED);
    }

    /** A key-value store on RocksDB that keeps timestamps and headers. */
    public static KeyValueBytesStoreSupplier persistentTimestampedKeyValueStoreWithHeaders(String name) {
        return keyValues(name, DslStoreFormat.HEADERS);
    }

    /** A key-value store on RocksDB that keeps past values for this long, and refuses writes that are older. */
    public static VersionedBytesStoreSupplier persistentVersionedKeyValueStore(String name, Duration historyRetention) {
        return new Storage.OfVersions(name, true, Durations.millis(historyRetention, "A store's history retention", 0));
    }

    /** The same. The interval is checked and has no effect, since a write costs the same however long a segment is. */
    public static VersionedBytesStoreSupplier persistentVersionedKeyValueStore(
            String name, Duration historyRetention, Duration segmentInterval) {
        Durations.millis(segmentInterval, "A store's segment interval", 1);
        return persistentVersionedKeyValueStore(name, historyRetention);
    }

    /** A key-value store in memory. */
    public static KeyValueBytesStoreSupplier inMemoryKeyValueStore(String name) {
        return new Storage.OfKeyValues(name, false, DslStoreFormat.HEADERS, Storage.OfKeyValues.UNLIMITED);
    }

    /** A key-value store in memory that deletes its least recently used key when it has more than so many. */
    public static KeyValueBytesStoreSupplier lruMap(String name, int maxCacheSize) {
        if (maxCacheSize < 0) {
            throw new IllegalArgumentException(
                    "The maxCacheSize of the store \"%s\" is %d. Make it zero or more.".formatted(name, maxCacheSize));
        }
        return new Storage.OfKeyValues(name, false, DslStoreFormat.HEADERS, maxCacheSize);
    }

    /** A window store on RocksDB. The retention must cover the window, and any grace period. */
    public static WindowBytesStoreSupplier persistentWindowStore(
            String name, Duration retentionPeriod, Duration windowSize, boolean retainDuplicates) {
        return windows(name, DslStoreFormat.PLAIN, retentionPeriod, windowSize, retainDuplicates);
    }

    /** A window store on RocksDB that keeps timestamps. */
    public static WindowBytesStoreSupplier persistentTimestampedWindowStore(
            String name, Duration retentionPeriod, Duration windowSize, boolean retainDuplicates) {
        return windows(name, DslStoreFormat.TIMESTAMPED, retentionPeriod, windowSize, retainDuplicates);
    }

    /** A window store on RocksDB that keeps timestamps and headers. */
    public static WindowBytesStoreSupplier persistentTimestampedWindowStoreWithHeaders(
            String name, Duration retentionPeriod, Duration windowSize, boolean retainDuplicates) {
        return windows(name, DslStoreFormat.HEADERS, retentionPeriod, windowSize, retainDuplicates);
    }

    /** A window store in memory. */
    public static WindowBytesStoreSupplier inMemoryWindowStore(
            String name, Duration retentionPeriod, Duration windowSize, boolean retainDuplicates) {
        return Storage.OfWindows.of(name, false, DslStoreFormat.HEADERS, retentionPeriod, windowSize, retainDuplicates);
    }

    /** A session store on RocksDB. The retention must cover the gap, and any grace period. */
    public static SessionBytesStoreSupplier persistentSessionStore(String name, Duration retentionPeriod) {
        return Storage.OfSessions.of(name, true, DslStoreFormat.PLAIN, retentionPeriod);
    }

    /** A session store on RocksDB that keeps headers. */
    public static SessionBytesStoreSupplier persistentSessionStoreWithHeaders(String name, Duration retentionPeriod) {
        return new Marked.Sessions(Storage.OfSessions.of(name, true, DslStoreFormat.HEADERS, retentionPeriod));
    }

    /** A session store in memory. */
    public static SessionBytesStoreSupplier inMemorySessionStore(String name, Duration retentionPeriod) {
        return Storage.OfSessions.of(name, false, DslStoreFormat.HEADERS, retentionPeriod);
    }

    /** A key-value store of plain values. */
    public static <K, V> StoreBuilder<KeyValueStore<K, V>> keyValueStoreBuilder(
            KeyValueBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) {
        return new StoreDefinition<>(unversioned(supplier), DslStoreFormat.PLAIN, keySerde, valueSerde);
    }

    /** A key-value store of values with timestamps. */
    public static <K, V> StoreBuilder<TimestampedKeyValueStore<K, V>> timestampedKeyValueStoreBuilder(
            KeyValueBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) {
        return new StoreDefinition<>(unversioned(supplier), DslStoreFormat.TIMESTAMPED, keySerde, valueSerde);
    }

    /** A key-value store of values with timestamps and headers. */
    public static <K, V>
            StoreBuilder<TimestampedKeyValueStoreWithHeaders<K, V>> timestampedKeyValueStoreWithHeadersBuilder(
                    KeyValueBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) {
        return new StoreDefinition<>(unversioned(supplier), DslStoreFormat.HEADERS, keySerde, valueSerde);
    }

    /** A key-value store of versions. It cannot be cached. */
    public static <K, V> StoreBuilder<VersionedKeyValueStore<K, V>> versionedKeyValueStoreBuilder(
            VersionedBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) {
        return new StoreDefinition<>(supplier, DslStoreFormat.PLAIN, keySerde, valueSerde);
    }

    /** A window store of plain values. */
    public static <K, V> StoreBuilder<WindowStore<K, V>> windowStoreBuilder(
            WindowBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) {
        return new StoreDefinition<>(supplier, DslStoreFormat.PLAIN, keySerde, valueSerde);
    }

    /** A window store of values with timestamps. */
    public static <K, V> StoreBuilder<TimestampedWindowStore<K, V>> timestampedWindowStoreBuilder(
            WindowBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) {
        return new StoreDefinition<>(supplier, DslStoreFormat.TIMESTAMPED, keySerde, valueSerde);
    }

    /** A window store of values with timestamps and headers. */
    public static <K, V> StoreBuilder<TimestampedWindowStoreWithHeaders<K, V>> timestampedWindowStoreWithHeadersBuilder(
            WindowBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) {
        return new StoreDefinition<>(supplier, DslStoreFormat.HEADERS, keySerde, valueSerde);
    }

    /** A session store of plain aggregates. */
    public static <K, V> StoreBuilder<SessionStore<K, V>> sessionStoreBuilder(
            SessionBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) {
        return new StoreDefinition<>(supplier, DslStoreFormat.PLAIN, keySerde, valueSerde);
    }

    /** A session store of aggregates with headers. */
    public static <K, V> StoreBuilder<SessionStoreWithHeaders<K, V>> sessionStoreWithHeadersBuilder(
            SessionBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) {
        return new StoreDefinition<>(supplier, DslStoreFormat.HEADERS, keySerde, valueSerde);
    }

    static KeyValueBytesStoreSupplier keyValues(String name, DslStoreFormat keeps) {
        Storage.OfKeyValues storage = new Storage.OfKeyValues(name, true, keeps, Storage.OfKeyValues.UNLIMITED);
        return keeps == DslStoreFormat.HEADERS ? new Marked.KeyValues(storage) : storage;
    }

    static WindowBytesStoreSupplier windows(
            String name, DslStoreFormat keeps, Duration retention, Duration size, boolean retainDuplicates) {
        Storage.OfWindows storage = Storage.OfWindows.of(name, true, keeps, retention, size, retainDuplicates);
        return keeps == DslStoreFormat.HEADERS ? new Marked.Windows(storage) : storage;
    }

    private static KeyValueBytesStoreSupplier unversioned(KeyValueBytesStoreSupplier supplier) {
        if (supplier instanceof VersionedBytesStoreSupplier) {
            throw new IllegalArgumentException(
                    "The store \"%s\" is versioned. Build it with versionedKeyValueStoreBuilder."
                            .formatted(supplier.name()));
        }
        return supplier;
    }
}
