package dev.millrace.streams.kstream;

import java.time.Duration;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** The options of a stream-table join. Each {@code with} gives a new object. */
public class Joined<K extends @Nullable Object, VLeft extends @Nullable Object, VRight extends @Nullable Object>
        implements NamedOperation<Joined<K, VLeft, VRight>> {
    protected final @Nullable Serde<K> keySerde;
    protected final @Nullable Serde<VLeft> leftValueSerde;
    protected final @Nullable Serde<VRight> rightValueSerde;
    protected final @Nullable String name;
    protected final @Nullable Duration gracePeriod;

    private Joined(
            @Nullable Serde<K> keySerde,
            @Nullable Serde<VLeft> leftValueSerde,
            @Nullable Serde<VRight> rightValueSerde,
            @Nullable String name,
            @Nullable Duration gracePeriod) {
        this.keySerde = keySerde;
        this.leftValueSerde = leftValueSerde;
        this.rightValueSerde = rightValueSerde;
        this.name = name;
        this.gracePeriod = gracePeriod;
    }

    /** Copies. */
    protected Joined(Joined<K, VLeft, VRight> other) {
        this(other.keySerde, other.leftValueSerde, other.rightValueSerde, other.name, other.gracePeriod);
    }

    /** With serdes. */
    public static <K extends @Nullable Object, VLeft extends @Nullable Object, VRight extends @Nullable Object>
            Joined<K, VLeft, VRight> with(
                    @Nullable Serde<K> keySerde,
                    @Nullable Serde<VLeft> leftValueSerde,
                    @Nullable Serde<VRight> rightValueSerde) {
        return with(keySerde, leftValueSerde, rightValueSerde, null);
    }

    /** With serdes and a name. */
    public static <K extends @Nullable Object, VLeft extends @Nullable Object, VRight extends @Nullable Object>
            Joined<K, VLeft, VRight> with(
                    @Nullable Serde<K> keySerde,
                    @Nullable Serde<VLeft> leftValueSerde,
                    @Nullable Serde<VRight> rightValueSerde,
                    @Nullable String name) {
        return new Joined<>(keySerde, leftValueSerde, rightValueSerde, name, null);
    }

    /** With serdes, a name and a grace period. */
    public static <K extends @Nullable Object, VLeft extends @Nullable Object, VRight extends @Nullable Object>
            Joined<K, VLeft, VRight> with(
                    @Nullable Serde<K> keySerde,
                    @Nullable Serde<VLeft> leftValueSerde,
                    @Nullable Serde<VRight> rightValueSerde,
                    @Nullable String name,
                    @Nullable Duration gracePeriod) {
        return new Joined<>(keySerde, leftValueSerde, rightValueSerde, name, gracePeriod);
    }

    /** With the serde of keys. */
    public static <K extends @Nullable Object, VLeft extends @Nullable Object, VRight extends @Nullable Object>
            Joined<K, VLeft, VRight> keySerde(@Nullable Serde<K> keySerde) {
        return with(keySerde, null, null);
    }

    /** With the serde of the stream's values. */
    public static <K extends @Nullable Object, VLeft extends @Nullable Object, VRight extends @Nullable Object>
            Joined<K, VLeft, VRight> valueSerde(@Nullable Serde<VLeft> leftValueSerde) {
        return with(null, leftValueSerde, null);
    }

    /** With the serde of the table's values. */
    public static <K extends @Nullable Object, VLeft extends @Nullable Object, VRight extends @Nullable Object>
            Joined<K, VLeft, VRight> otherValueSerde(@Nullable Serde<VRight> rightValueSerde) {
        return with(null, null, rightValueSerde);
    }

    /** With a name for the join's node and for its repartition topic. */
    public static <K extends @Nullable Object, VLeft extends @Nullable Object, VRight extends @Nullable Object>
            Joined<K, VLeft, VRight> as(@Nullable String name) {
        return with(null, null, null, name);
    }

    /** Sets the serde of keys. */
    public Joined<K, VLeft, VRight> withKeySerde(@Nullable Serde<K> keySerde) {
        return new Joined<>(keySerde, leftValueSerde, rightValueSerde, name, gracePeriod);
    }

    /** Sets the serde of the stream's values. */
    public Joined<K, VLeft, VRight> withValueSerde(@Nullable Serde<VLeft> leftValueSerde) {
        return new Joined<>(keySerde, leftValueSerde, rightValueSerde, name, gracePeriod);
    }

    /** Sets the serde of the table's values. */
    public Joined<K, VLeft, VRight> withOtherValueSerde(@Nullable Serde<VRight> rightValueSerde) {
        return new Joined<>(keySerde, leftValueSerde, rightValueSerde, name, gracePeriod);
    }

    @Override
    public Joined<K, VLeft, VRight> withName(@Nullable String name) {
        return new Joined<>(keySerde, leftValueSerde, rightValueSerde, name, gracePeriod);
    }

    /** Holds the stream's records back this long, so that a versioned table's late rows are there when they join. */
    public Joined<K, VLeft, VRight> withGracePeriod(@Nullable Duration gracePeriod) {
        return new Joined<>(keySerde, leftValueSerde, rightValueSerde, name, gracePeriod);
    }
}
