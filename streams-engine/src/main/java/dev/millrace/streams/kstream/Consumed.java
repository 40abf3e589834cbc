package dev.millrace.streams.kstream;

import dev.millrace.streams.AutoOffsetReset;
import dev.millrace.streams.processor.TimestampExtractor;
import java.util.Objects;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** How a topic is read. Whatever is left null falls back to the settings. Each {@code with} gives a new object. */
public class Consumed<K extends @Nullable Object, V extends @Nullable Object>
        implements NamedOperation<Consumed<K, V>> {
    protected @Nullable Serde<K> keySerde;
    protected @Nullable Serde<V> valueSerde;
    protected @Nullable TimestampExtractor timestampExtractor;
    protected @Nullable AutoOffsetReset resetPolicy;
    protected @Nullable String processorName;

    private Consumed(
            @Nullable Serde<K> keySerde,
            @Nullable Serde<V> valueSerde,
            @Nullable TimestampExtractor timestampExtractor,
            @Nullable AutoOffsetReset resetPolicy,
            @Nullable String processorName) {
        this.keySerde = keySerde;
        this.valueSerde = valueSerde;
        this.timestampExtractor = timestampExtractor;
        this.resetPolicy = resetPolicy;
        this.processorName = processorName;
    }

    /** Copies. */
    protected Consumed(Consumed<K, V> other) {
        this(other.keySerde, other.valueSerde, other.timestampExtractor, other.resetPolicy, other.processorName);
    }

    /** With everything but a name. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Consumed<K, V> with(
            @Nullable Serde<K> keySerde,
            @Nullable Serde<V> valueSerde,
            @Nullable TimestampExtractor timestampExtractor,
            @Nullable AutoOffsetReset resetPolicy) {
        return new Consumed<>(keySerde, valueSerde, timestampExtractor, resetPolicy, null);
    }

    /** With serdes. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Consumed<K, V> with(
            @Nullable Serde<K> keySerde, @Nullable Serde<V> valueSerde) {
        return with(keySerde, valueSerde, null, null);
    }

    /** With the source of each record's event time. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Consumed<K, V> with(
            @Nullable TimestampExtractor timestampExtractor) {
        return with(null, null, timestampExtractor, null);
    }

    /** With the place to begin when the group has no offset. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Consumed<K, V> with(
            @Nullable AutoOffsetReset resetPolicy) {
        return with(null, null, null, resetPolicy);
    }

    /** With the name of the source node. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Consumed<K, V> as(
            @Nullable String processorName) {
        return new Consumed<>(null, null, null, null, processorName);
    }

    /** Sets the serde of keys. */
    public Consumed<K, V> withKeySerde(@Nullable Serde<K> keySerde) {
        return new Consumed<>(keySerde, valueSerde, timestampExtractor, resetPolicy, processorName);
    }

    /** Sets the serde of values. */
    public Consumed<K, V> withValueSerde(@Nullable Serde<V> valueSerde) {
        return new Consumed<>(keySerde, valueSerde, timestampExtractor, resetPolicy, processorName);
    }

    /** Sets the source of each record's event time. */
    public Consumed<K, V> withTimestampExtractor(@Nullable TimestampExtractor timestampExtractor) {
        return new Consumed<>(keySerde, valueSerde, timestampExtractor, resetPolicy, processorName);
    }

    /** Sets the place to begin when the group has no offset. */
    public Consumed<K, V> withOffsetResetPolicy(@Nullable AutoOffsetReset resetPolicy) {
        return new Consumed<>(keySerde, valueSerde, timestampExtractor, resetPolicy, processorName);
    }

    @Override
    public Consumed<K, V> withName(@Nullable String processorName) {
        return new Consumed<>(keySerde, valueSerde, timestampExtractor, resetPolicy, processorName);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Consumed<?, ?> that
                && Objects.equals(keySerde, that.keySerde)
                && Objects.equals(valueSerde, that.valueSerde)
                && Objects.equals(timestampExtractor, that.timestampExtractor)
                && Objects.equals(resetPolicy, that.resetPolicy);
    }

    @Override
    public int hashCode() {
        return Objects.hash(keySerde, valueSerde, timestampExtractor, resetPolicy);
    }
}
