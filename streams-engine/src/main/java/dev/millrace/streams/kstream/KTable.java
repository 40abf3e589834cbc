package dev.millrace.streams.kstream;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.state.KeyValueStore;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The latest value of each key. A record is an update, and a null value deletes.
 *
 * <p>A table has a store only if it is named in {@link Materialized}, comes from an aggregation, or is needed by a
 * later operation. Other tables are views, computed from their parent whenever they are looked up.
 */
public interface KTable<K extends @Nullable Object, V extends @Nullable Object> {
    /** As {@link #filter(Predicate, Named, Materialized)}, with a generated name and no options for a store. */
    default KTable<K, V> filter(Predicate<? super K, ? super V> predicate) {
        return filter(predicate, Named.NONE, Materialized.absent());
    }

    /** As {@link #filter(Predicate, Named, Materialized)}, with a generated name. */
    default KTable<K, V> filter(
            Predicate<? super K, ? super V> predicate, Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized) {
        return filter(predicate, Named.NONE, materialized);
    }

    /** As {@link #filter(Predicate, Named, Materialized)}, with no options for a store. */
    default KTable<K, V> filter(Predicate<? super K, ? super V> predicate, Named named) {
        return filter(predicate, named, Materialized.absent());
    }

    /** Keeps the rows that pass. An update that fails becomes a delete. */
    KTable<K, V> filter(
            Predicate<? super K, ? super V> predicate,
            Named named,
            Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized);

    /** As {@link #filterNot(Predicate, Named, Materialized)}, with a generated name and no options for a store. */
    default KTable<K, V> filterNot(Predicate<? super K, ? super V> predicate) {
        return filterNot(predicate, Named.NONE, Materialized.absent());
    }

    /** As {@link #filterNot(Predicate, Named, Materialized)}, with a generated name. */
    default KTable<K, V> filterNot(
            Predicate<? super K, ? super V> predicate, Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized) {
        return filterNot(predicate, Named.NONE, materialized);
    }

    /** As {@link #filterNot(Predicate, Named, Materialized)}, with no options for a store. */
    default KTable<K, V> filterNot(Predicate<? super K, ? super V> predicate, Named named) {
        return filterNot(predicate, named, Materialized.absent());
    }

    /** Keeps the rows that do not pass. */
    KTable<K, V> filterNot(
            Predicate<? super K, ? super V> predicate,
            Named named,
            Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized);

    /**
     * As {@link #mapValues(ValueMapperWithKey, Named, Materialized)},
     * with a function that needs no key, a generated name and no options for a store.
     */
    default <VR extends @Nullable Object> KTable<K, VR> mapValues(ValueMapper<? super V, ? extends VR> mapper) {
        requireNonNull(mapper, "mapper");
        return mapValues((key, value) -> mapper.apply(value), Named.NONE, Materialized.absent());
    }

    /**
     * As {@link #mapValues(ValueMapperWithKey, Named, Materialized)},
     * with a function that needs no key and a generated name.
     */
    default <VR extends @Nullable Object> KTable<K, VR> mapValues(
            ValueMapper<? super V, ? extends VR> mapper,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized) {
        requireNonNull(mapper, "mapper");
        return mapValues((key, value) -> mapper.apply(value), Named.NONE, materialized);
    }

    /**
     * As {@link #mapValues(ValueMapperWithKey, Named, Materialized)},
     * with a function that needs no key and no options for a store.
     */
    default <VR extends @Nullable Object> KTable<K, VR> mapValues(
            ValueMapper<? super V, ? extends VR> mapper, Named named) {
        requireNonNull(mapper, "mapper");
        return mapValues((key, value) -> mapper.apply(value), named, Materialized.absent());
    }

    /** As {@link #mapValues(ValueMapperWithKey, Named, Materialized)}, with a function that needs no key. */
    default <VR extends @Nullable Object> KTable<K, VR> mapValues(
            ValueMapper<? super V, ? extends VR> mapper,
            Named named,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized) {
        requireNonNull(mapper, "mapper");
        return mapValues((key, value) -> mapper.apply(value), named, materialized);
    }

    /**
     * As {@link #mapValues(ValueMapperWithKey, Named, Materialized)},
     * with a generated name and no options for a store.
     */
    default <VR extends @Nullable Object> KTable<K, VR> mapValues(
            ValueMapperWithKey<? super K, ? super V, ? extends VR> mapper) {
        return mapValues(mapper, Named.NONE, Materialized.absent());
    }

    /** As {@link #mapValues(ValueMapperWithKey, Named, Materialized)}, with a generated name. */
    default <VR extends @Nullable Object> KTable<K, VR> mapValues(
            ValueMapperWithKey<? super K, ? super V, ? extends VR> mapper,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized) {
        return mapValues(mapper, Named.NONE, materialized);
    }

    /** As {@link #mapValues(ValueMapperWithKey, Named, Materialized)}, with no options for a store. */
    default <VR extends @Nullable Object> KTable<K, VR> mapValues(
            ValueMapperWithKey<? super K, ? super V, ? extends VR> mapper, Named named) {
        return mapValues(mapper, named, Materialized.absent());
    }

    /** Gives each row a new value. A delete is passed on without calling the mapper. */
    <VR extends @Nullable Object> KTable<K, VR> mapValues(
            ValueMapperWithKey<? super K, ? super V, ? extends VR> mapper,
            Named named,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized);

    /** As {@link #toStream(Named)}, with a generated name. */
    default KStream<K, V> toStream() {
        return toStream(Named.NONE);
    }

    /** The updates, as a stream. */
    KStream<K, V> toStream(Named named);

    /** As {@link #toStream(KeyValueMapper, Named)}, with a generated name. */
    default <KR extends @Nullable Object> KStream<KR, V> toStream(
            KeyValueMapper<? super K, ? super V, ? extends KR> mapper) {
        return toStream(mapper, Named.NONE);
    }

    /** The updates, as a stream with new keys. */
    <KR extends @Nullable Object> KStream<KR, V> toStream(
            KeyValueMapper<? super K, ? super V, ? extends KR> mapper, Named named);

    /** The name under which the table's store can be queried, or null if the user gave it none. */
    @Nullable
    String queryableStoreName();
}
