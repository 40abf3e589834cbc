package dev.millrace.streams.kstream;

import dev.millrace.streams.state.DslStoreSuppliers;
import dev.millrace.streams.state.WindowBytesStoreSupplier;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** The options of a join of two streams. Each {@code with} gives a new object. */
public class StreamJoined<K extends @Nullable Object, V1 extends @Nullable Object, V2 extends @Nullable Object>
        implements NamedOperation<StreamJoined<K, V1, V2>> {
    protected @Nullable Serde<K> keySerde;
    protected @Nullable Serde<V1> valueSerde;
    protected @Nullable Serde<V2> otherValueSerde;
    protected @Nullable WindowBytesStoreSupplier thisStoreSupplier;
    protected @Nullable WindowBytesStoreSupplier otherStoreSupplier;
    protected @Nullable DslStoreSuppliers dslStoreSuppliers;
    protected @Nullable String storeName;
    protected @Nullable String name;
    protected boolean loggingEnabled = true;
    protected Map<String, String> topicConfig = Map.of();

    private StreamJoined() {}

    /** Copies. */
    protected StreamJoined(StreamJoined<K, V1, V2> other) {
        this.keySerde = other.keySerde;
        this.valueSerde = other.valueSerde;
        this.otherValueSerde = other.otherValueSerde;
        this.thisStoreSupplier = other.thisStoreSupplier;
        this.otherStoreSupplier = other.otherStoreSupplier;
        this.dslStoreSuppliers = other.dslStoreSuppliers;
        this.storeName = other.storeName;
        this.name = other.name;
        this.loggingEnabled = other.loggingEnabled;
        this.topicConfig = other.topicConfig;
    }

    /** With a store for each stream. */
    public static <K extends @Nullable Object, V1 extends @Nullable Object, V2 extends @Nullable Object>
            StreamJoined<K, V1, V2> with(
                    WindowBytesStoreSupplier storeSupplier, WindowBytesStoreSupplier otherStoreSupplier) {
        return new StreamJoined<K, V1, V2>()
                .withThisStoreSupplier(storeSupplier)
                .withOtherStoreSupplier(otherStoreSupplier);
    }

    /** With stores of this type. */
    public static <K extends @Nullable Object, V1 extends @Nullable Object, V2 extends @Nullable Object>
            StreamJoined<K, V1, V2> with(DslStoreSuppliers storeSuppliers) {
        return new StreamJoined<K, V1, V2>().withDslStoreSuppliers(storeSuppliers);
    }

    /** With serdes. */
    public static <K extends @Nullable Object, V1 extends @Nullable Object, V2 extends @Nullable Object>
            StreamJoined<K, V1, V2> with(
                    @Nullable Serde<K> keySerde, @Nullable Serde<V1> valueSerde, @Nullable Serde<V2> otherValueSerde) {
        return new StreamJoined<K, V1, V2>()
                .withKeySerde(keySerde)
                .withValueSerde(valueSerde)
                .withOtherValueSerde(otherValueSerde);
    }

    /** With a name for the stores. It names no node. */
    public static <K extends @Nullable Object, V1 extends @Nullable Object, V2 extends @Nullable Object>
            StreamJoined<K, V1, V2> as(@Nullable String storeName) {
        return new StreamJoined<K, V1, V2>().withStoreName(storeName);
    }

    /** Sets the serde of keys. */
    public StreamJoined<K, V1, V2> withKeySerde(@Nullable Serde<K> keySerde) {
        return changed(copy -> copy.keySerde = keySerde);
    }

    /** Sets the serde of the left stream's values. */
    public StreamJoined<K, V1, V2> withValueSerde(@Nullable Serde<V1> valueSerde) {
        return changed(copy -> copy.valueSerde = valueSerde);
    }

    /** Sets the serde of the right stream's values. */
    public StreamJoined<K, V1, V2> withOtherValueSerde(@Nullable Serde<V2> otherValueSerde) {
        return changed(copy -> copy.otherValueSerde = otherValueSerde);
    }

    /** Sets the left stream's store. It must keep duplicates, and have the join's window size and retention. */
    public StreamJoined<K, V1, V2> withThisStoreSupplier(@Nullable WindowBytesStoreSupplier thisStoreSupplier) {
        return changed(copy -> copy.thisStoreSupplier = thisStoreSupplier);
    }

    /** Sets the right stream's store, under the same rules. */
    public StreamJoined<K, V1, V2> withOtherStoreSupplier(@Nullable WindowBytesStoreSupplier otherStoreSupplier) {
        return changed(copy -> copy.otherStoreSupplier = otherStoreSupplier);
    }

    /** Sets the type of the stores that have no supplier. */
    public StreamJoined<K, V1, V2> withDslStoreSuppliers(@Nullable DslStoreSuppliers dslStoreSuppliers) {
        return changed(copy -> copy.dslStoreSuppliers = dslStoreSuppliers);
    }

    /** Sets what the stores' names, and so their changelogs', start with. */
    public StreamJoined<K, V1, V2> withStoreName(@Nullable String storeName) {
        return changed(copy -> copy.storeName = storeName);
    }

    /** Sets what the names of the join's nodes and repartition topics start with. */
    @Override
    public StreamJoined<K, V1, V2> withName(@Nullable String name) {
        return changed(copy -> copy.name = name);
    }

    /** Keeps changelogs, as by default, and creates them with these topic settings. */
    public StreamJoined<K, V1, V2> withLoggingEnabled(Map<String, String> config) {
        return changed(copy -> {
            copy.loggingEnabled = true;
            copy.topicConfig = config;
        });
    }

    /** Keeps no changelogs, so the waiting records are lost when their task moves. */
    public StreamJoined<K, V1, V2> withLoggingDisabled() {
        return changed(copy -> {
            copy.loggingEnabled = false;
            copy.topicConfig = Map.of();
        });
    }

    @Override
    public String toString() {
        return "StreamJoined{name=%s, storeName=%s, loggingEnabled=%b}".formatted(name, storeName, loggingEnabled);
    }

    private StreamJoined<K, V1, V2> changed(Consumer<StreamJoined<K, V1, V2>> change) {
        StreamJoined<K, V1, V2> copy = new StreamJoined<>(this);
        change.accept(copy);
        return copy;
    }
}
