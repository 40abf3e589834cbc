package dev.millrace.streams.kstream;

import dev.millrace.streams.processor.StreamPartitioner;
import java.util.Objects;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/**
 * How a topic is written. A serde that is left null is inherited, or else the default. Each {@code with} changes this
 * object.
 */
public class Produced<K extends @Nullable Object, V extends @Nullable Object>
        implements NamedOperation<Produced<K, V>> {
    protected @Nullable Serde<K> keySerde;
    protected @Nullable Serde<V> valueSerde;
    protected @Nullable StreamPartitioner<? super K, ? super V> partitioner;
    protected @Nullable String processorName;

    private Produced() {}

    /** Copies. */
    protected Produced(Produced<K, V> other) {
        this.keySerde = other.keySerde;
        this.valueSerde = other.valueSerde;
        this.partitioner = other.partitioner;
        this.processorName = other.processorName;
    }

    /** With serdes. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Produced<K, V> with(
            @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) {
        return with(keySerde, valueSerde, null);
    }

    /** With serdes and a partitioner. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Produced<K, V> with(
            @Nullable Serde<K> keySerde,
            @Nullable Serde<V> valueSerde,
            @Nullable StreamPartitioner<? super K, ? super V> partitioner) {
        return new Produced<K, V>()
                .withKeySerde(keySerde)
                .withValueSerde(valueSerde)
                .withStreamPartitioner(partitioner);
    }

    /** With the name of the sink node. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Produced<K, V> as(
            @Nullable String processorName) {
        return new Produced<K, V>().withName(processorName);
    }

    /** With the serde of keys. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Produced<K, V> keySerde(
            @Nullable Serde<K> keySerde) {
        return with(keySerde, null);
    }

    /** With the serde of values. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Produced<K, V> valueSerde(
            @Nullable Serde<V> valueSerde) {
        return with(null, valueSerde);
    }

    /** With a partitioner. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Produced<K, V> streamPartitioner(
            @Nullable StreamPartitioner<? super K, ? super V> partitioner) {
        return with(null, null, partitioner);
    }

    /** Sets what chooses each record's partitions. Without one, the key is hashed; of a windowed key, the inner key. */
    public Produced<K, V> withStreamPartitioner(@Nullable StreamPartitioner<? super K, ? super V> partitioner) {
        this.partitioner = partitioner;
        return this;
    }

    /** Sets the serde of values. */
    public Produced<K, V> withValueSerde(@Nullable Serde<V> valueSerde) {
        this.valueSerde = valueSerde;
        return this;
    }

    /** Sets the serde of keys. */
    public Produced<K, V> withKeySerde(@Nullable Serde<K> keySerde) {
        this.keySerde = keySerde;
        return this;
    }

    @Override
    public Produced<K, V> withName(@Nullable String name) {
        this.processorName = name;
        return this;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Produced<?, ?> that
                && Objects.equals(keySerde, that.keySerde)
                && Objects.equals(valueSerde, that.valueSerde)
                && Objects.equals(partitioner, that.partitioner);
    }

    @Override
    public int hashCode() {
        return Objects.hash(keySerde, valueSerde, partitioner);
    }
}
