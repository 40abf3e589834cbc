package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;
import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.StoreBuilder;
import dev.millrace.streams.state.StoreSupplier;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.jspecify.annotations.Nullable;

/** The one builder behind all of {@code Stores}' builders. */
public final class Definition<T extends StateStore> implements StoreDefinition<T> {
    private final StoreSupplier<?> supplier;
    private final Shape shape;
    private final DslStoreFormat format;
    private final @Nullable Serde<?> keySerde;
    private final @Nullable Serde<?> valueSerde;
    private Map<String, String> logConfig = new HashMap<>();
    private boolean cached;
    private boolean logged = true;
    private boolean logsRecordHeaders;

    public Definition(StoreSupplier<?> supplier, Shape shape, DslStoreFormat format, @Nullable Serde<?> keySerde, @Nullable Serde<?> valueSerde) {
        this.supplier = supplier; this.shape = shape; this.format = format; this.keySerde = keySerde; this.valueSerde = valueSerde;
    }

    /** A builder for a store that {@link Tables#buffer} can open. */
    public static StoreBuilder<?> buffer(String name, boolean persistent) {
        Shape shape = Shape.keyValue(name, persistent, DslStoreFormat.PLAIN);
        return withRecordHeaders(new Definition<>(Suppliers.keyValue(shape), shape, DslStoreFormat.PLAIN, Serdes.Bytes(), Serdes.ByteArray()));
    }

    /** Makes each changelog record carry the headers of the record that wrote it, as those of joins do. */
    public static <T extends StateStore> StoreBuilder<T> withRecordHeaders(StoreBuilder<T> madeByStores) {
        ((Definition<T>) madeByStores).logsRecordHeaders = true;
        return madeByStores;
    }

    @Override public StoreBuilder<T> withCachingEnabled() {
        if (shape.kind() == Shape.Kind.VERSIONED) { throw new IllegalStateException("The store \"%s\" is versioned, so it cannot be cached. Leave caching off.".formatted(name())); }
        cached = shape.kind() != Shape.Kind.DUPLICATES;
        return this;
    }

    @Override public StoreBuilder<T> withCachingDisabled() { cached = false; return this; }

    @Override public StoreBuilder<T> withLoggingEnabled(Map<String, String> config) {
        logConfig = new HashMap<>(requireNonNull(config, "config cannot be null"));
        logged = true;
        return this;
    }

    @Override public StoreBuilder<T> withLoggingDisabled() { logConfig = new HashMap<>(); logged = false; return this; }

    @Override @SuppressWarnings("unchecked") // Stores pairs each T with its shape and format.
    public T build() {
        StateStore supplied = supplier instanceof Suppliers.BuiltIn ? null : supplier.get();
        return (T) StoreView.of(new Recipe(shape, format, cached, logged, logsRecordHeaders, keySerde, valueSerde, supplied));
    }

    @Override public Map<String, String> logConfig() { return logConfig; }

    @Override public boolean loggingEnabled() { return logged; }

    @Override public String name() { return shape.name(); }

    @Override public @Nullable Serde<?> keySerde() { return keySerde; }

    @Override public @Nullable Serde<?> valueSerde() { return valueSerde; }

    Shape shape() { return shape; }

    /** Every key of a store with duplicates is new, so compaction would find nothing. Joins set their own policy. */
    boolean isNeverCompacted() { return shape.kind() == Shape.Kind.DUPLICATES && format == DslStoreFormat.PLAIN && !logsRecordHeaders; }
}
