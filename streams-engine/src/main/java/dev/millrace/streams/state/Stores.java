package dev.millrace.streams.state;

import dev.millrace.streams.internal.state.KeyValueView;
import dev.millrace.streams.internal.state.Storage;
import dev.millrace.streams.internal.state.StoreDefinition;
import dev.millrace.streams.internal.state.WindowView;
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
 * <p>A persistent store lives in memory as far as the budget allows, and on RocksDB beyond it. A store in memory never
 * touches the disk, and is restored in full at each start. A null serde stands for the default.
 */
public final class Stores {
    private Stores() {}

    /** A key-value store on RocksDB. */
    public static KeyValueBytesStoreSupplier persistentKeyValueStore(String name) {
        return new Storage.OfKeyValues(name, true);
    }

    /** The same as {@link #persistentKeyValueStore}, since every store can keep timestamps. */
    public static KeyValueBytesStoreSupplier persistentTimestampedKeyValueStore(String name) {
        return persistentKeyValueStore(name);
    }

    /** A key-value store in memory. */
    public static KeyValueBytesStoreSupplier inMemoryKeyValueStore(String name) {
        return new Storage.OfKeyValues(name, false);
    }

    /** A window store on RocksDB. The retention must cover the window, and any grace period. */
    public static WindowBytesStoreSupplier persistentWindowStore(
            String name, Duration retentionPeriod, Duration windowSize, boolean retainDuplicates) {
        return Storage.OfWindows.of(name, true, retentionPeriod, windowSize, retainDuplicates);
    }

    /** The same as {@link #persistentWindowStore}, since every store can keep timestamps. */
    public static WindowBytesStoreSupplier persistentTimestampedWindowStore(
            String name, Duration retentionPeriod, Duration windowSize, boolean retainDuplicates) {
        return persistentWindowStore(name, retentionPeriod, windowSize, retainDuplicates);
    }

    /** A window store in memory. */
    public static WindowBytesStoreSupplier inMemoryWindowStore(
            String name, Duration retentionPeriod, Duration windowSize, boolean retainDuplicates) {
        return Storage.OfWindows.of(name, false, retentionPeriod, windowSize, retainDuplicates);
    }

    /** A key-value store of plain values. */
    public static <K, V> StoreBuilder<KeyValueStore<K, V>> keyValueStoreBuilder(
            KeyValueBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) {
        return new StoreDefinition<>(supplier, keySerde, valueSerde, KeyValueView::new);
    }

    /** A key-value store of values with timestamps. */
    public static <K, V> StoreBuilder<TimestampedKeyValueStore<K, V>> timestampedKeyValueStoreBuilder(
            KeyValueBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) {
        return new StoreDefinition<>(supplier, keySerde, valueSerde, KeyValueView.Timestamped::new);
    }

    /** A window store of plain values. */
    public static <K, V> StoreBuilder<WindowStore<K, V>> windowStoreBuilder(
            WindowBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) {
        return new StoreDefinition<>(supplier, keySerde, valueSerde, WindowView::new);
    }

    /** A window store of values with timestamps. */
    public static <K, V> StoreBuilder<TimestampedWindowStore<K, V>> timestampedWindowStoreBuilder(
            WindowBytesStoreSupplier supplier, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) {
        return new StoreDefinition<>(supplier, keySerde, valueSerde, WindowView.Timestamped::new);
    }
}
