package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.StoreBuilder;
import dev.millrace.streams.state.StoreSupplier;
import dev.millrace.streams.state.Stores;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.jspecify.annotations.Nullable;

/** The builder that {@code Stores} makes, or a user's builder in its shape. The planner reads its serdes, and fills the gaps. */
public final class StoreDefinition<T extends StateStore> implements StoreBuilder<T> {
    private final StoreSupplier<?> supplier;
    private final Storage storage;
    private final DslStoreFormat format;
    private final @Nullable Serde<?> keySerde;
    private final @Nullable Serde<?> valueSerde;
    private @Nullable StoreBuilder<?> users;
    private boolean bare;
    private boolean cached;
    private boolean logged = true;
    private boolean logsRecordHeaders;
    private boolean liveValues;
    private long timeToLiveMs;
    private Map<String, String> logConfig = Map.of();

    /** The caller pairs the supplier's kind and the format with the type that they give. */
    public StoreDefinition(
            StoreSupplier<?> supplier,
            DslStoreFormat format,
            @Nullable Serde<?> keySerde,
            @Nullable Serde<?> valueSerde) {
        this.storage = Storage.of(supplier);
        this.supplier = supplier;
        this.format = format;
        this.keySerde = keySerde;
        this.valueSerde = valueSerde;
    }

    public static StoreDefinition<?> of(StoreBuilder<?> builder) {
        if (requireNonNull(builder, "storeBuilder") instanceof StoreDefinition<?> ours) {
            return ours;
        }
        StoreDefinition<?> shape = new StoreDefinition<>(
                Stores.inMemoryKeyValueStore(builder.name()), DslStoreFormat.PLAIN, Serdes.Bytes(), Serdes.ByteArray());
        shape.users = builder;
        return shape;
    }

    public @Nullable Serde<?> keySerde() {
        return keySerde;
    }

    public @Nullable Serde<?> valueSerde() {
        return valueSerde;
    }

    public boolean isVersioned() {
        return storage instanceof Storage.OfVersions;
    }

    /** Makes each changelog record carry the headers that were given to its write, as those of joins do. */
    public StoreDefinition<T> withRecordHeaders() {
        logsRecordHeaders = true;
        return this;
    }

    /** Lets a table keep what it writes as objects until the commit. */
    public StoreDefinition<T> withLiveValues() {
        liveValues = true;
        return this;
    }

    @Override
    public StoreBuilder<T> withTimeToLive(Duration timeToLive) {
        long millis = Durations.millis(timeToLive, "The time to live", 1);
        if (isVersioned()) {
            throw noTimeToLive("is versioned", "Use a timestamped key-value store, which keeps no history");
        } else if (!(storage instanceof Storage.OfKeyValues)) {
            throw noTimeToLive("holds windows or sessions", "Set its retention instead");
        } else if (usersSupplier() != null) {
            throw noTimeToLive(
                    "comes from a supplier of your own",
                    "Use a supplier from Stores, or delete old keys in a punctuator");
        }
        timeToLiveMs = millis;
        return this;
    }

    @Override
    public StoreBuilder<T> withCachingEnabled() {
        if (isVersioned()) {
            throw new IllegalStateException(
                    "The store \"%s\" is versioned, so it cannot be cached. Leave caching off.".formatted(name()));
        }
        cached = !retainsDuplicates();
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
    @SuppressWarnings("unchecked")
    public T build() {
        return (T) (users != null ? users.build() : Views.create(this, format));
    }

    @Override
    public Map<String, String> logConfig() {
        return users != null ? requireNonNullElse(users.logConfig(), Map.of()) : logConfig;
    }

    @Override
    public boolean loggingEnabled() {
        return logged && (users == null || users.loggingEnabled());
    }

    @Override
    public String name() {
        return storage.name();
    }

    StoreDefinition<T> asBare() {
        bare = true;
        logged = false;
        return this;
    }

    /** Whether it is what a built-in supplier's {@code get} gives. */
    boolean isBare() {
        return bare;
    }

    /** Whether {@link #build} runs the user's code. */
    boolean isUsers() {
        return users != null;
    }

    /** Null if it is a built-in one. */
    @Nullable
    StoreSupplier<?> usersSupplier() {
        return supplier instanceof Storage || supplier instanceof Marked ? null : supplier;
    }

    Storage storage() {
        return storage;
    }

    DslStoreFormat format() {
        return format;
    }

    boolean isCached() {
        return cached;
    }

    boolean hasLiveValues() {
        return liveValues;
    }

    /** Zero if keys do not expire. */
    long timeToLiveMs() {
        return timeToLiveMs;
    }

    private IllegalArgumentException noTimeToLive(String reason, String remedy) {
        return new IllegalArgumentException(
                "The store \"%s\" %s, so it cannot have a time to live. %s.".formatted(name(), reason, remedy));
    }

    boolean logsRecordHeaders() {
        return logsRecordHeaders;
    }

    boolean retainsDuplicates() {
        return storage instanceof Storage.OfWindows windows && windows.retainDuplicates();
    }
}
