package dev.millrace.streams.kstream;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.errors.TopologyException;
import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.BuiltInDslStoreSuppliers;
import dev.millrace.streams.state.DslKeyValueParams;
import dev.millrace.streams.state.DslSessionParams;
import dev.millrace.streams.state.DslStoreSuppliers;
import dev.millrace.streams.state.DslWindowParams;
import dev.millrace.streams.state.KeyValueBytesStoreSupplier;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.SessionBytesStoreSupplier;
import dev.millrace.streams.state.SessionStore;
import dev.millrace.streams.state.StoreSupplier;
import dev.millrace.streams.state.WindowBytesStoreSupplier;
import dev.millrace.streams.state.WindowStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The store behind a table. Only a store with a name can be queried. Each {@code with} changes this object.
 *
 * @param <S> the kind of store, as bytes
 */
public class Materialized<K extends @Nullable Object, V extends @Nullable Object, S extends StateStore> {
    protected @Nullable StoreSupplier<S> storeSupplier;
    protected @Nullable String storeName;
    protected @Nullable Serde<V> valueSerde;
    protected @Nullable Serde<K> keySerde;
    protected boolean loggingEnabled = true;
    protected boolean cachingEnabled = true;
    protected boolean liveValues;
    protected Map<String, String> topicConfig = new HashMap<>();
    protected @Nullable Duration retention;
    protected @Nullable Duration timeToLive;
    protected @Nullable DslStoreSuppliers dslStoreSuppliers;

    /** Stands in for options that the caller left out. Some generated names depend on the difference. */
    protected boolean absent;

    /** The built-in kinds of store. */
    public enum StoreType implements DslStoreSuppliers {
        /** In memory as far as the budget allows, and on disk beyond it. */
        ROCKS_DB,
        /** In memory alone, and so restored from the changelog at each start. */
        IN_MEMORY;

        @Override
        public KeyValueBytesStoreSupplier keyValueStore(DslKeyValueParams params) {
            return suppliers().keyValueStore(params);
        }

        @Override
        public WindowBytesStoreSupplier windowStore(DslWindowParams params) {
            return suppliers().windowStore(params);
        }

        @Override
        public SessionBytesStoreSupplier sessionStore(DslSessionParams params) {
            return suppliers().sessionStore(params);
        }

        private DslStoreSuppliers suppliers() {
            return this == ROCKS_DB ? BuiltInDslStoreSuppliers.ROCKS_DB : BuiltInDslStoreSuppliers.IN_MEMORY;
        }
    }

    private Materialized() {}

    /** Copies. */
    protected Materialized(Materialized<K, V, S> other) {
        this.storeSupplier = other.storeSupplier;
        this.storeName = other.storeName;
        this.valueSerde = other.valueSerde;
        this.keySerde = other.keySerde;
        this.loggingEnabled = other.loggingEnabled;
        this.cachingEnabled = other.cachingEnabled;
        this.liveValues = other.liveValues;
        this.topicConfig = other.topicConfig;
        this.retention = other.retention;
        this.timeToLive = other.timeToLive;
        this.dslStoreSuppliers = other.dslStoreSuppliers;
        this.absent = other.absent;
    }

    /** A store of this type, with a generated name. */
    public static <K extends @Nullable Object, V extends @Nullable Object, S extends StateStore>
            Materialized<K, V, S> as(DslStoreSuppliers storeSuppliers) {
        return new Materialized<K, V, S>().withStoreType(storeSuppliers);
    }

    /**
     * A store with this name.
     *
     * @throws TopologyException unless the name could be a topic's
     */
    public static <K extends @Nullable Object, V extends @Nullable Object, S extends StateStore>
            Materialized<K, V, S> as(String storeName) {
        Named.validate(storeName);
        Materialized<K, V, S> materialized = new Materialized<>();
        materialized.storeName = storeName;
        return materialized;
    }

    /** The supplier's window store, with its name and retention. */
    public static <K extends @Nullable Object, V extends @Nullable Object>
            Materialized<K, V, WindowStore<Bytes, byte[]>> as(WindowBytesStoreSupplier supplier) {
        return supplied(supplier);
    }

    /** The supplier's session store, with its name and retention. */
    public static <K extends @Nullable Object, V extends @Nullable Object>
            Materialized<K, V, SessionStore<Bytes, byte[]>> as(SessionBytesStoreSupplier supplier) {
        return supplied(supplier);
    }

    /** The supplier's key-value store, with its name. */
    public static <K extends @Nullable Object, V extends @Nullable Object>
            Materialized<K, V, KeyValueStore<Bytes, byte[]>> as(KeyValueBytesStoreSupplier supplier) {
        return supplied(supplier);
    }

    /** A store with these serdes and a generated name. */
    public static <K extends @Nullable Object, V extends @Nullable Object, S extends StateStore>
            Materialized<K, V, S> with(@Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) {
        return new Materialized<K, V, S>().withKeySerde(keySerde).withValueSerde(valueSerde);
    }

    static <K extends @Nullable Object, V extends @Nullable Object, S extends StateStore>
            Materialized<K, V, S> absent() {
        Materialized<K, V, S> materialized = new Materialized<>();
        materialized.absent = true;
        return materialized;
    }

    private static <K extends @Nullable Object, V extends @Nullable Object, S extends StateStore>
            Materialized<K, V, S> supplied(StoreSupplier<S> supplier) {
        Materialized<K, V, S> materialized = new Materialized<>();
        materialized.storeSupplier = requireNonNull(supplier, "supplier");
        return materialized;
    }

    /** Sets the serde of values. */
    public Materialized<K, V, S> withValueSerde(@Nullable Serde<V> valueSerde) {
        this.valueSerde = valueSerde;
        return this;
    }

    /** Sets the serde of keys. */
    public Materialized<K, V, S> withKeySerde(@Nullable Serde<K> keySerde) {
        this.keySerde = keySerde;
        return this;
    }

    /** Keeps a changelog, as by default, and creates it with these topic settings. */
    public Materialized<K, V, S> withLoggingEnabled(Map<String, String> config) {
        this.loggingEnabled = true;
        this.topicConfig = config;
        return this;
    }

    /** Keeps no changelog, so the store is lost when its task moves. */
    public Materialized<K, V, S> withLoggingDisabled() {
        this.loggingEnabled = false;
        this.topicConfig = new HashMap<>();
        return this;
    }

    /** Emits only each key's last update before a commit, as by default. */
    public Materialized<K, V, S> withCachingEnabled() {
        this.cachingEnabled = true;
        return this;
    }

    /** Emits every update at once. */
    public Materialized<K, V, S> withCachingDisabled() {
        this.cachingEnabled = false;
        return this;
    }

    /**
     * Keeps each value that is written as an object until the next commit, which spares the serde for all but a key's
     * last update. The aggregator is then given the very object that it returned, and may change it. Nothing else may
     * change or keep it, and a query sees it only after the commit. Session, versioned and LRU stores, and those that you
     * supply, go on copying.
     */
    public Materialized<K, V, S> withLiveValues() {
        this.liveValues = true;
        return this;
    }

    /**
     * Deletes each row once stream time is this far past its timestamp, which is that of its last update. The steps below
     * the table see the deletion, and an aggregate starts afresh. It is for built-in key-value stores without versions;
     * any other is refused when the application starts.
     *
     * @throws IllegalArgumentException if it is under a millisecond
     */
    public Materialized<K, V, S> withTimeToLive(Duration timeToLive) {
        Durations.millis(timeToLive, "The time to live", 1);
        this.timeToLive = timeToLive;
        return this;
    }

    /**
     * Sets how long windows stay in the store. The least, and the default, is as long as they accept records.
     *
     * @throws IllegalArgumentException if it is negative, or if a supplier was given
     */
    public Materialized<K, V, S> withRetention(Duration retention) {
        Durations.millis(retention, "The retention", 0);
        refuseWithSupplier("retention");
        this.retention = retention;
        return this;
    }

    /**
     * Sets the type of store, in place of {@code dsl.store.suppliers.class}.
     *
     * @throws IllegalArgumentException if a supplier was given
     */
    public Materialized<K, V, S> withStoreType(DslStoreSuppliers storeSuppliers) {
        refuseWithSupplier("type");
        this.dslStoreSuppliers = requireNonNull(storeSuppliers, "storeSuppliers");
        return this;
    }

    private void refuseWithSupplier(String what) {
        if (storeSupplier != null) {
            throw new IllegalArgumentException("The store \"%s\" has a supplier, which decides its %s. Set it there."
                    .formatted(storeSupplier.name(), what));
        }
    }
}
