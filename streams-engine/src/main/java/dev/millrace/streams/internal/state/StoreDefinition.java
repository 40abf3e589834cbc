package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.errors.TopologyException;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.StoreBuilder;
import dev.millrace.streams.state.StoreSupplier;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** The builder that {@code Stores} makes. The planner reads its serdes, and fills the gaps. */
public final class StoreDefinition<T extends StateStore> implements StoreBuilder<T> {
    private final Storage storage;
    private final @Nullable Serde<?> keySerde;
    private final @Nullable Serde<?> valueSerde;
    private final Function<Storage, T> view;
    private boolean cached;
    private boolean logged = true;
    private Map<String, String> logConfig = Map.of();

    public StoreDefinition(
            StoreSupplier<?> supplier,
            @Nullable Serde<?> keySerde,
            @Nullable Serde<?> valueSerde,
            Function<Storage, T> view) {
        if (!(requireNonNull(supplier, "supplier") instanceof Storage ours)) {
            throw foreign(supplier.name(), supplier);
        }
        this.storage = ours;
        this.keySerde = keySerde;
        this.valueSerde = valueSerde;
        this.view = view;
    }

    public static StoreDefinition<?> of(StoreBuilder<?> builder) {
        if (requireNonNull(builder, "storeBuilder") instanceof StoreDefinition<?> ours) {
            return ours;
        }
        throw foreign(builder.name(), builder);
    }

    public @Nullable Serde<?> keySerde() {
        return keySerde;
    }

    public @Nullable Serde<?> valueSerde() {
        return valueSerde;
    }

    Storage storage() {
        return storage;
    }

    boolean isCached() {
        return cached;
    }

    @Override
    public StoreBuilder<T> withCachingEnabled() {
        cached = true;
        return this;
    }

    @Override
    public StoreBuilder<T> withCachingDisabled() {
        cached = false;
        return this;
    }

    @Override
    public StoreBuilder<T> withLoggingEnabled(Map<String, String> config) {
        logged = true;
        logConfig = Map.copyOf(config);
        return this;
    }

    @Override
    public StoreBuilder<T> withLoggingDisabled() {
        logged = false;
        logConfig = Map.of();
        return this;
    }

    @Override
    public T build() {
        return view.apply(storage);
    }

    @Override
    public Map<String, String> logConfig() {
        return logConfig;
    }

    @Override
    public boolean loggingEnabled() {
        return logged;
    }

    @Override
    public String name() {
        return storage.name();
    }

    private static TopologyException foreign(String store, Object source) {
        return new TopologyException(
                "The store \"%s\" comes from %s, but Millrace runs only the stores that Stores makes. Use one of those."
                        .formatted(store, source.getClass().getName()));
    }
}
