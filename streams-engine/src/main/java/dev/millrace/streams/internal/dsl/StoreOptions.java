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
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.BuiltInDslStoreSuppliers;
import dev.millrace.streams.state.DslKeyValueParams;
import dev.millrace.streams.state.DslStoreSuppliers;
import dev.millrace.streams.state.DslWindowParams;
import dev.millrace.streams.state.KeyValueBytesStoreSupplier;
import dev.millrace.streams.state.StoreBuilder;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.state.WindowBytesStoreSupplier;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a {@link Materialized}, and makes the store that it asks for. */
final class StoreOptions<K extends @Nullable Object, V extends @Nullable Object, S extends StateStore>
        extends Materialized<K, V, S> {
    private final Origin origin = Origin.ofCaller();

    StoreOptions(Materialized<K, V, S> materialized) {
        super(requireNonNull(materialized, "materialized"));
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

    SerdePair serdes() {
        return SerdePair.of(keySerde, valueSerde);
    }

    StoreDraft keyValueStore(String name, SerdePair serdes) {
        return draft(
                name,
                serdes,
                config -> Stores.timestampedKeyValueStoreBuilder(
                        storeSupplier != null
                                ? (KeyValueBytesStoreSupplier) storeSupplier
                                : suppliers(config)
                                        .keyValueStore(new DslKeyValueParams(name, DslStoreFormat.TIMESTAMPED)),
                        null,
                        null));
    }

    StoreDraft windowStore(String name, SerdePair serdes, long sizeMs, long leastRetentionMs) {
        Duration kept = requireNonNullElse(retention, Duration.ofMillis(leastRetentionMs));
        if (kept.toMillis() < leastRetentionMs) {
            throw new IllegalArgumentException(
                    "The store \"%s\" has a retention of %d ms, but its windows accept records for %d ms. Lengthen it."
                            .formatted(name, kept.toMillis(), leastRetentionMs));
        }
        return draft(
                name,
                serdes,
                config -> Stores.timestampedWindowStoreBuilder(
                        storeSupplier != null
                                ? (WindowBytesStoreSupplier) storeSupplier
                                : suppliers(config)
                                        .windowStore(new DslWindowParams(
                                                name,
                                                kept,
                                                Duration.ofMillis(sizeMs),
                                                false,
                                                EmitStrategy.onWindowUpdate(),
                                                false,
                                                DslStoreFormat.TIMESTAMPED)),
                        null,
                        null));
    }

    private StoreDraft draft(String name, SerdePair serdes, Function<StreamsConfig, StoreBuilder<?>> builder) {
        return new StoreDraft(
                name,
                origin,
                this,
                config -> {
                    StoreBuilder<?> store = builder.apply(config);
                    store = loggingEnabled ? store.withLoggingEnabled(topicConfig) : store.withLoggingDisabled();
                    return StoreDefinition.of(
                            cachingEnabled ? store.withCachingEnabled() : store.withCachingDisabled());
                },
                serdes);
    }

    private DslStoreSuppliers suppliers(StreamsConfig config) {
        if (dslStoreSuppliers != null) {
            return dslStoreSuppliers;
        }
        return requireNonNullElse(
                config.getConfiguredInstance(StreamsConfig.DSL_STORE_SUPPLIERS_CLASS_CONFIG, DslStoreSuppliers.class),
                BuiltInDslStoreSuppliers.ROCKS_DB);
    }
}
