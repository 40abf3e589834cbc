package dev.millrace.streams.internal.dsl;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.core.Origin;
import dev.millrace.streams.internal.plan.SerdePair;
import dev.millrace.streams.internal.plan.StoreDraft;
import dev.millrace.streams.internal.state.StoreDefinition;
import dev.millrace.streams.kstream.EmitStrategy;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.BuiltInDslStoreSuppliers;
import dev.millrace.streams.state.DslKeyValueParams;
import dev.millrace.streams.state.DslSessionParams;
import dev.millrace.streams.state.DslStoreSuppliers;
import dev.millrace.streams.state.DslWindowParams;
import dev.millrace.streams.state.HeadersBytesStoreSupplier;
import dev.millrace.streams.state.StoreSupplier;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.state.VersionedBytesStoreSupplier;
import dev.millrace.streams.state.WindowBytesStoreSupplier;
import java.time.Duration;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.kafka.common.serialization.Serdes;
import org.jspecify.annotations.Nullable;

/** Reads a {@link Materialized}, and makes the store that it asks for. */
final class StoreOptions<K extends @Nullable Object, V extends @Nullable Object, S extends StateStore>
        extends Materialized<K, V, S> {
    private static final SerdePair BYTES = SerdePair.of(Serdes.ByteArray(), Serdes.ByteArray());

    private final Origin origin = Origin.ofCaller();

    StoreOptions(Materialized<K, V, S> materialized) {
        super(requireNonNull(materialized, "materialized"));
    }

    /** The options of an operator's own store, which has no changelog if the topic's settings are null. */
    static StoreOptions<?, ?, ?> ofOperator(
            @Nullable DslStoreSuppliers type, @Nullable Map<String, String> topicConfig) {
        StoreOptions<?, ?, ?> options = new StoreOptions<>(Materialized.with(null, null));
        options.dslStoreSuppliers = type;
        options.cachingEnabled = false;
        options.loggingEnabled = topicConfig != null;
        options.topicConfig = requireNonNullElse(topicConfig, Map.of());
        return options;
    }

    /**
     * A suppression's buffer. It is never a store of the user's, and as in Kafka Streams it does not outlive its task
     * without a changelog. With one it can move to disk, unless the settings keep all stores in memory.
     */
    static StoreDraft suppressionStore(String name, @Nullable Map<String, String> topicConfig) {
        return ofOperator(null, topicConfig)
                .draft(
                        name,
                        BYTES,
                        (type, format) -> topicConfig == null
                                        || type instanceof BuiltInDslStoreSuppliers.InMemoryDslStoreSuppliers
                                ? Stores.inMemoryKeyValueStore(name)
                                : Stores.persistentKeyValueStore(name),
                        DslStoreFormat.PLAIN,
                        true);
    }

    /** The name that the user gave, by which the store can be queried. */
    @Nullable
    String givenName() {
        return storeSupplier != null ? storeSupplier.name() : storeName;
    }

    String name(String prefix, Graph graph) {
        return requireNonNullElseGet(givenName(), () -> graph.nextName(prefix + "-STATE-STORE"));
    }

    /** Some operations use up an index for options that have no name. */
    void skipIndexIfNameless(Graph graph) {
        if (!absent && givenName() == null) {
            graph.skipIndex();
        }
    }

    /** Whether the caller gave no options at all. */
    boolean isAbsent() {
        return absent;
    }

    boolean isCached() {
        return cachingEnabled;
    }

    /** Whether the rows have a time to live, for which the table needs its store. */
    boolean expires() {
        return timeToLive != null;
    }

    SerdePair serdes() {
        return SerdePair.of(keySerde, valueSerde);
    }

    /** How long the store keeps past versions, or -1 if it is not versioned. */
    long historyMs() {
        return storeSupplier instanceof VersionedBytesStoreSupplier versions ? versions.historyRetentionMs() : -1;
    }

    StoreDraft keyValueStore(String name, SerdePair serdes) {
        return draft(
                name,
                serdes,
                (type, format) -> type.keyValueStore(new DslKeyValueParams(name, format)),
                DslStoreFormat.TIMESTAMPED,
                false);
    }

    /** A store of an operator's own bytes, whose changelog records have the headers that it gives. */
    StoreDraft byteStore(String name) {
        return draft(
                name,
                BYTES,
                (type, format) -> type.keyValueStore(new DslKeyValueParams(name, format)),
                DslStoreFormat.PLAIN,
                true);
    }

    StoreDraft windowStore(
            String name, SerdePair serdes, long sizeMs, long leastRetentionMs, EmitStrategy emit, boolean sliding) {
        Duration kept = retention(name, leastRetentionMs);
        return draft(
                name,
                serdes,
                (type, format) -> type.windowStore(
                        new DslWindowParams(name, kept, Duration.ofMillis(sizeMs), false, emit, sliding, format)),
                DslStoreFormat.TIMESTAMPED,
                false);
    }

    StoreDraft sessionStore(String name, SerdePair serdes, long leastRetentionMs, EmitStrategy emit) {
        Duration kept = retention(name, leastRetentionMs);
        return draft(
                name,
                serdes,
                (type, format) -> type.sessionStore(new DslSessionParams(name, kept, emit, format)),
                DslStoreFormat.PLAIN,
                false);
    }

    /** The store of one side of a join of streams. */
    StoreDraft joinStore(String name, SerdePair serdes, JoinWindows windows, @Nullable WindowBytesStoreSupplier given) {
        Duration size = Duration.ofMillis(windows.size());
        DslWindowParams params = new DslWindowParams(
                name,
                size.plusMillis(windows.gracePeriodMs()),
                size,
                true,
                EmitStrategy.onWindowUpdate(),
                false,
                DslStoreFormat.PLAIN);
        return draft(
                name,
                serdes,
                (type, format) -> given != null ? given : type.windowStore(params),
                DslStoreFormat.PLAIN,
                true);
    }

    private Duration retention(String name, long leastMs) {
        Duration kept = requireNonNullElse(retention, Duration.ofMillis(leastMs));
        if (kept.toMillis() < leastMs) {
            throw new IllegalArgumentException(
                    "The store \"%s\" has a retention of %d ms, but its windows need one of %d ms. Lengthen it."
                            .formatted(name, kept.toMillis(), leastMs));
        }
        return kept;
    }

    private StoreDraft draft(
            String name,
            SerdePair serdes,
            BiFunction<DslStoreSuppliers, DslStoreFormat, StoreSupplier<?>> maker,
            DslStoreFormat usual,
            boolean ofOperator) {
        return new StoreDraft(
                name,
                origin,
                new Object(),
                config -> {
                    boolean headers = storeSupplier != null
                            ? storeSupplier instanceof HeadersBytesStoreSupplier
                            : !ofOperator
                                    && StreamsConfig.DSL_STORE_FORMAT_HEADERS.equalsIgnoreCase(
                                            config.getString(StreamsConfig.DSL_STORE_FORMAT_CONFIG));
                    DslStoreFormat format = headers ? DslStoreFormat.HEADERS : usual;
                    StoreDefinition<?> store = new StoreDefinition<>(
                            storeSupplier != null ? storeSupplier : maker.apply(type(config), format),
                            format,
                            null,
                            null);
                    if (loggingEnabled) {
                        store.withLoggingEnabled(topicConfig);
                    } else {
                        store.withLoggingDisabled();
                    }
                    if (cachingEnabled && !store.isVersioned()) {
                        store.withCachingEnabled();
                    }
                    if (liveValues) {
                        store.withLiveValues();
                    }
                    if (timeToLive != null) {
                        store.withTimeToLive(timeToLive);
                    }
                    return ofOperator ? store.withRecordHeaders() : store;
                },
                serdes);
    }

    private DslStoreSuppliers type(StreamsConfig config) {
        if (dslStoreSuppliers != null) {
            return dslStoreSuppliers;
        }
        return requireNonNullElse(
                config.getConfiguredInstance(StreamsConfig.DSL_STORE_SUPPLIERS_CLASS_CONFIG, DslStoreSuppliers.class),
                BuiltInDslStoreSuppliers.ROCKS_DB);
    }
}
