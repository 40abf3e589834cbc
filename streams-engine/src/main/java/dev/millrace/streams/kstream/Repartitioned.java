package dev.millrace.streams.kstream;

import dev.millrace.streams.processor.StreamPartitioner;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** The topic that {@link KStream#repartition} writes. Each {@code with} gives a new object. */
public class Repartitioned<K extends @Nullable Object, V extends @Nullable Object>
        implements NamedOperation<Repartitioned<K, V>> {
    protected final @Nullable String name;
    protected final @Nullable Serde<K> keySerde;
    protected final @Nullable Serde<V> valueSerde;
    protected final @Nullable Integer numberOfPartitions;
    protected final @Nullable StreamPartitioner<K, V> partitioner;

    private Repartitioned(
            @Nullable String name,
            @Nullable Serde<K> keySerde,
            @Nullable Serde<V> valueSerde,
            @Nullable Integer numberOfPartitions,
            @Nullable StreamPartitioner<K, V> partitioner) {
        this.name = name;
        this.keySerde = keySerde;
        this.valueSerde = valueSerde;
        this.numberOfPartitions = numberOfPartitions;
        this.partitioner = partitioner;
    }

    /** Copies. */
    protected Repartitioned(Repartitioned<K, V> other) {
        this(other.name, other.keySerde, other.valueSerde, other.numberOfPartitions, other.partitioner);
    }

    /** With a name: the topic is {@code <application id>-<name>-repartition}. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Repartitioned<K, V> as(
            @Nullable String name) {
        return new Repartitioned<>(name, null, null, null, null);
    }

    /** With serdes. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Repartitioned<K, V> with(
            @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) {
        return new Repartitioned<>(null, keySerde, valueSerde, null, null);
    }

    /** With a partitioner. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Repartitioned<K, V> streamPartitioner(
            @Nullable StreamPartitioner<K, V> partitioner) {
        return new Repartitioned<>(null, null, null, null, partitioner);
    }

    /** With a partition count. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Repartitioned<K, V> numberOfPartitions(
            int numberOfPartitions) {
        return new Repartitioned<>(null, null, null, numberOfPartitions, null);
    }

    @Override
    public Repartitioned<K, V> withName(@Nullable String name) {
        return new Repartitioned<>(name, keySerde, valueSerde, numberOfPartitions, partitioner);
    }

    /** Fixes the partition count, which otherwise follows the input's. */
    public Repartitioned<K, V> withNumberOfPartitions(int numberOfPartitions) {
        return new Repartitioned<>(name, keySerde, valueSerde, numberOfPartitions, partitioner);
    }

    /** Sets the serde of keys. */
    public Repartitioned<K, V> withKeySerde(@Nullable Serde<K> keySerde) {
        return new Repartitioned<>(name, keySerde, valueSerde, numberOfPartitions, partitioner);
    }

    /** Sets the serde of values. */
    public Repartitioned<K, V> withValueSerde(@Nullable Serde<V> valueSerde) {
        return new Repartitioned<>(name, keySerde, valueSerde, numberOfPartitions, partitioner);
    }

    /** Sets what chooses each record's partitions. */
    public Repartitioned<K, V> withStreamPartitioner(@Nullable StreamPartitioner<K, V> partitioner) {
        return new Repartitioned<>(name, keySerde, valueSerde, numberOfPartitions, partitioner);
    }
}
