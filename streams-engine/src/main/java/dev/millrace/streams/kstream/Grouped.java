package dev.millrace.streams.kstream;

import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** The name and serdes of a grouping's repartition topic. Each {@code with} gives a new object. */
public class Grouped<K extends @Nullable Object, V extends @Nullable Object> implements NamedOperation<Grouped<K, V>> {
    protected final @Nullable Serde<K> keySerde;
    protected final @Nullable Serde<V> valueSerde;
    protected final @Nullable String name;

    private Grouped(@Nullable String name, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) {
        this.name = name;
        this.keySerde = keySerde;
        this.valueSerde = valueSerde;
    }

    /** Copies. */
    protected Grouped(Grouped<K, V> other) {
        this(other.name, other.keySerde, other.valueSerde);
    }

    /** With a name. All aggregations of a named grouping share one repartition topic. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Grouped<K, V> as(@Nullable String name) {
        return with(name, null, null);
    }

    /** With the serde of keys. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Grouped<K, V> keySerde(
            @Nullable Serde<K> keySerde) {
        return with(keySerde, null);
    }

    /** With the serde of values. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Grouped<K, V> valueSerde(
            @Nullable Serde<V> valueSerde) {
        return with(null, valueSerde);
    }

    /** With a name and serdes. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Grouped<K, V> with(
            @Nullable String name, @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) {
        return new Grouped<>(name, keySerde, valueSerde);
    }

    /** With serdes. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Grouped<K, V> with(
            @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) {
        return with(null, keySerde, valueSerde);
    }

    @Override
    public Grouped<K, V> withName(@Nullable String name) {
        return with(name, keySerde, valueSerde);
    }

    /** Sets the serde of keys. */
    public Grouped<K, V> withKeySerde(@Nullable Serde<K> keySerde) {
        return with(name, keySerde, valueSerde);
    }

    /** Sets the serde of values. */
    public Grouped<K, V> withValueSerde(@Nullable Serde<V> valueSerde) {
        return with(name, keySerde, valueSerde);
    }
}
