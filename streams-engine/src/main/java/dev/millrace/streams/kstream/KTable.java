package dev.millrace.streams.kstream;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.state.KeyValueStore;
import java.util.function.BiFunction;
import java.util.function.Function;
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

    /**
     * As {@link #join(KTable, ValueJoiner, Named, Materialized)},
     * with a generated name and no options for a store.
     */
    default <VO extends @Nullable Object, VR extends @Nullable Object> KTable<K, VR> join(
            KTable<K, VO> other, ValueJoiner<? super V, ? super VO, ? extends VR> joiner) {
        return join(other, joiner, Named.NONE, Materialized.absent());
    }

    /** As {@link #join(KTable, ValueJoiner, Named, Materialized)}, with a generated name. */
    default <VO extends @Nullable Object, VR extends @Nullable Object> KTable<K, VR> join(
            KTable<K, VO> other,
            ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized) {
        return join(other, joiner, Named.NONE, materialized);
    }

    /** As {@link #join(KTable, ValueJoiner, Named, Materialized)}, with no options for a store. */
    default <VO extends @Nullable Object, VR extends @Nullable Object> KTable<K, VR> join(
            KTable<K, VO> other, ValueJoiner<? super V, ? super VO, ? extends VR> joiner, Named named) {
        return join(other, joiner, named, Materialized.absent());
    }

    /** Joins the rows that have one key in both tables, which must be partitioned alike. */
    <VO extends @Nullable Object, VR extends @Nullable Object> KTable<K, VR> join(
            KTable<K, VO> other,
            ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
            Named named,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized);

    /** Joins by foreign key, with a function that needs no key, generated names and no options for a store. */
    default <VR extends @Nullable Object, KO extends @Nullable Object, VO extends @Nullable Object> KTable<K, VR> join(
            KTable<KO, VO> other,
            Function<? super V, ? extends KO> foreignKeyExtractor,
            ValueJoiner<? super V, ? super VO, ? extends VR> joiner) {
        return join(other, foreignKeyExtractor, joiner, TableJoined.<K, KO>as(null), Materialized.absent());
    }

    /** Joins by foreign key, with a function that needs no key and no options for a store. */
    default <VR extends @Nullable Object, KO extends @Nullable Object, VO extends @Nullable Object> KTable<K, VR> join(
            KTable<KO, VO> other,
            Function<? super V, ? extends KO> foreignKeyExtractor,
            ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
            TableJoined<K, KO> tableJoined) {
        return join(other, foreignKeyExtractor, joiner, tableJoined, Materialized.absent());
    }

    /** Joins by foreign key, with a function that needs no key and generated names. */
    default <VR extends @Nullable Object, KO extends @Nullable Object, VO extends @Nullable Object> KTable<K, VR> join(
            KTable<KO, VO> other,
            Function<? super V, ? extends KO> foreignKeyExtractor,
            ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized) {
        return join(other, foreignKeyExtractor, joiner, TableJoined.<K, KO>as(null), materialized);
    }

    /** Joins by foreign key, with a function that needs no key. */
    default <VR extends @Nullable Object, KO extends @Nullable Object, VO extends @Nullable Object> KTable<K, VR> join(
            KTable<KO, VO> other,
            Function<? super V, ? extends KO> foreignKeyExtractor,
            ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
            TableJoined<K, KO> tableJoined,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized) {
        requireNonNull(foreignKeyExtractor, "foreignKeyExtractor");
        return this.<VR, KO, VO>join(
                other, (key, value) -> foreignKeyExtractor.apply(value), joiner, tableJoined, materialized);
    }

    /** Joins by foreign key, with generated names and no options for a store. */
    default <VR extends @Nullable Object, KO extends @Nullable Object, VO extends @Nullable Object> KTable<K, VR> join(
            KTable<KO, VO> other,
            BiFunction<? super K, ? super V, ? extends KO> foreignKeyExtractor,
            ValueJoiner<? super V, ? super VO, ? extends VR> joiner) {
        return join(other, foreignKeyExtractor, joiner, TableJoined.<K, KO>as(null), Materialized.absent());
    }

    /** Joins by foreign key, with no options for a store. */
    default <VR extends @Nullable Object, KO extends @Nullable Object, VO extends @Nullable Object> KTable<K, VR> join(
            KTable<KO, VO> other,
            BiFunction<? super K, ? super V, ? extends KO> foreignKeyExtractor,
            ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
            TableJoined<K, KO> tableJoined) {
        return join(other, foreignKeyExtractor, joiner, tableJoined, Materialized.absent());
    }

    /** Joins by foreign key, with generated names. */
    default <VR extends @Nullable Object, KO extends @Nullable Object, VO extends @Nullable Object> KTable<K, VR> join(
            KTable<KO, VO> other,
            BiFunction<? super K, ? super V, ? extends KO> foreignKeyExtractor,
            ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized) {
        return join(other, foreignKeyExtractor, joiner, TableJoined.<K, KO>as(null), materialized);
    }

    /**
     * Joins each row with the other table's row of its foreign key, if there is one.
     * The tables need not be partitioned alike, and the result has the left keys.
     */
    <VR extends @Nullable Object, KO extends @Nullable Object, VO extends @Nullable Object> KTable<K, VR> join(
            KTable<KO, VO> other,
            BiFunction<? super K, ? super V, ? extends KO> foreignKeyExtractor,
            ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
            TableJoined<K, KO> tableJoined,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized);

    /**
     * As {@link #leftJoin(KTable, ValueJoiner, Named, Materialized)},
     * with a generated name and no options for a store.
     */
    default <VO extends @Nullable Object, VR extends @Nullable Object> KTable<K, VR> leftJoin(
            KTable<K, VO> other, ValueJoiner<? super V, ? super VO, ? extends VR> joiner) {
        return leftJoin(other, joiner, Named.NONE, Materialized.absent());
    }

    /** As {@link #leftJoin(KTable, ValueJoiner, Named, Materialized)}, with a generated name. */
    default <VO extends @Nullable Object, VR extends @Nullable Object> KTable<K, VR> leftJoin(
            KTable<K, VO> other,
            ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized) {
        return leftJoin(other, joiner, Named.NONE, materialized);
    }

    /** As {@link #leftJoin(KTable, ValueJoiner, Named, Materialized)}, with no options for a store. */
    default <VO extends @Nullable Object, VR extends @Nullable Object> KTable<K, VR> leftJoin(
            KTable<K, VO> other, ValueJoiner<? super V, ? super VO, ? extends VR> joiner, Named named) {
        return leftJoin(other, joiner, named, Materialized.absent());
    }

    /** As the inner join, but a left row that has no partner is joined with null. */
    <VO extends @Nullable Object, VR extends @Nullable Object> KTable<K, VR> leftJoin(
            KTable<K, VO> other,
            ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
            Named named,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized);

    /** Joins by foreign key, with a function that needs no key, generated names and no options for a store. */
    default <VR extends @Nullable Object, KO extends @Nullable Object, VO extends @Nullable Object>
            KTable<K, VR> leftJoin(
                    KTable<KO, VO> other,
                    Function<? super V, ? extends KO> foreignKeyExtractor,
                    ValueJoiner<? super V, ? super VO, ? extends VR> joiner) {
        return leftJoin(other, foreignKeyExtractor, joiner, TableJoined.<K, KO>as(null), Materialized.absent());
    }

    /** Joins by foreign key, with a function that needs no key and no options for a store. */
    default <VR extends @Nullable Object, KO extends @Nullable Object, VO extends @Nullable Object>
            KTable<K, VR> leftJoin(
                    KTable<KO, VO> other,
                    Function<? super V, ? extends KO> foreignKeyExtractor,
                    ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
                    TableJoined<K, KO> tableJoined) {
        return leftJoin(other, foreignKeyExtractor, joiner, tableJoined, Materialized.absent());
    }

    /** Joins by foreign key, with a function that needs no key and generated names. */
    default <VR extends @Nullable Object, KO extends @Nullable Object, VO extends @Nullable Object>
            KTable<K, VR> leftJoin(
                    KTable<KO, VO> other,
                    Function<? super V, ? extends KO> foreignKeyExtractor,
                    ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
                    Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized) {
        return leftJoin(other, foreignKeyExtractor, joiner, TableJoined.<K, KO>as(null), materialized);
    }

    /** Joins by foreign key, with a function that needs no key. */
    default <VR extends @Nullable Object, KO extends @Nullable Object, VO extends @Nullable Object>
            KTable<K, VR> leftJoin(
                    KTable<KO, VO> other,
                    Function<? super V, ? extends KO> foreignKeyExtractor,
                    ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
                    TableJoined<K, KO> tableJoined,
                    Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized) {
        requireNonNull(foreignKeyExtractor, "foreignKeyExtractor");
        return this.<VR, KO, VO>leftJoin(
                other, (key, value) -> foreignKeyExtractor.apply(value), joiner, tableJoined, materialized);
    }

    /** Joins by foreign key, with generated names and no options for a store. */
    default <VR extends @Nullable Object, KO extends @Nullable Object, VO extends @Nullable Object>
            KTable<K, VR> leftJoin(
                    KTable<KO, VO> other,
                    BiFunction<? super K, ? super V, ? extends KO> foreignKeyExtractor,
                    ValueJoiner<? super V, ? super VO, ? extends VR> joiner) {
        return leftJoin(other, foreignKeyExtractor, joiner, TableJoined.<K, KO>as(null), Materialized.absent());
    }

    /** Joins by foreign key, with no options for a store. */
    default <VR extends @Nullable Object, KO extends @Nullable Object, VO extends @Nullable Object>
            KTable<K, VR> leftJoin(
                    KTable<KO, VO> other,
                    BiFunction<? super K, ? super V, ? extends KO> foreignKeyExtractor,
                    ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
                    TableJoined<K, KO> tableJoined) {
        return leftJoin(other, foreignKeyExtractor, joiner, tableJoined, Materialized.absent());
    }

    /** Joins by foreign key, with generated names. */
    default <VR extends @Nullable Object, KO extends @Nullable Object, VO extends @Nullable Object>
            KTable<K, VR> leftJoin(
                    KTable<KO, VO> other,
                    BiFunction<? super K, ? super V, ? extends KO> foreignKeyExtractor,
                    ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
                    Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized) {
        return leftJoin(other, foreignKeyExtractor, joiner, TableJoined.<K, KO>as(null), materialized);
    }

    /**
     * Joins each row with the other table's row of its foreign key, or with null.
     * The tables need not be partitioned alike, and the result has the left keys.
     */
    <VR extends @Nullable Object, KO extends @Nullable Object, VO extends @Nullable Object> KTable<K, VR> leftJoin(
            KTable<KO, VO> other,
            BiFunction<? super K, ? super V, ? extends KO> foreignKeyExtractor,
            ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
            TableJoined<K, KO> tableJoined,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized);

    /**
     * As {@link #outerJoin(KTable, ValueJoiner, Named, Materialized)},
     * with a generated name and no options for a store.
     */
    default <VO extends @Nullable Object, VR extends @Nullable Object> KTable<K, VR> outerJoin(
            KTable<K, VO> other, ValueJoiner<? super V, ? super VO, ? extends VR> joiner) {
        return outerJoin(other, joiner, Named.NONE, Materialized.absent());
    }

    /** As {@link #outerJoin(KTable, ValueJoiner, Named, Materialized)}, with a generated name. */
    default <VO extends @Nullable Object, VR extends @Nullable Object> KTable<K, VR> outerJoin(
            KTable<K, VO> other,
            ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized) {
        return outerJoin(other, joiner, Named.NONE, materialized);
    }

    /** As {@link #outerJoin(KTable, ValueJoiner, Named, Materialized)}, with no options for a store. */
    default <VO extends @Nullable Object, VR extends @Nullable Object> KTable<K, VR> outerJoin(
            KTable<K, VO> other, ValueJoiner<? super V, ? super VO, ? extends VR> joiner, Named named) {
        return outerJoin(other, joiner, named, Materialized.absent());
    }

    /** As the left join, for the rows of both tables. */
    <VO extends @Nullable Object, VR extends @Nullable Object> KTable<K, VR> outerJoin(
            KTable<K, VO> other,
            ValueJoiner<? super V, ? super VO, ? extends VR> joiner,
            Named named,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized);

    /** Transforms the values, with a generated name and no options for a store. */
    default <VR extends @Nullable Object> KTable<K, VR> transformValues(
            ValueTransformerWithKeySupplier<? super K, ? super V, ? extends VR> transformerSupplier,
            String... stateStoreNames) {
        return transformValues(transformerSupplier, Materialized.absent(), Named.NONE, stateStoreNames);
    }

    /** Transforms the values, with no options for a store. */
    default <VR extends @Nullable Object> KTable<K, VR> transformValues(
            ValueTransformerWithKeySupplier<? super K, ? super V, ? extends VR> transformerSupplier,
            Named named,
            String... stateStoreNames) {
        return transformValues(transformerSupplier, Materialized.absent(), named, stateStoreNames);
    }

    /** Transforms the values, with a generated name. */
    default <VR extends @Nullable Object> KTable<K, VR> transformValues(
            ValueTransformerWithKeySupplier<? super K, ? super V, ? extends VR> transformerSupplier,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized,
            String... stateStoreNames) {
        return transformValues(transformerSupplier, materialized, Named.NONE, stateStoreNames);
    }

    /**
     * Gives each row a new value from a transformer, which is connected to the named stores and to its supplier's. Unless
     * the result has a named store, the transformer is also called for old values and for look-ups.
     */
    <VR extends @Nullable Object> KTable<K, VR> transformValues(
            ValueTransformerWithKeySupplier<? super K, ? super V, ? extends VR> transformerSupplier,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized,
            Named named,
            String... stateStoreNames);

    /** Holds updates back, and emits only each key's last. */
    KTable<K, V> suppress(Suppressed<? super K> suppressed);

    /** As {@link #groupBy(KeyValueMapper, Grouped)}, with generated names and the default serdes. */
    default <KR extends @Nullable Object, VR extends @Nullable Object> KGroupedTable<KR, VR> groupBy(
            KeyValueMapper<? super K, ? super V, ? extends KeyValue<? extends KR, ? extends VR>> selector) {
        return groupBy(selector, Grouped.<KR, VR>with(null, null));
    }

    /** Groups the rows by a new key. A row that is mapped to a null key or value is in no group. */
    <KR extends @Nullable Object, VR extends @Nullable Object> KGroupedTable<KR, VR> groupBy(
            KeyValueMapper<? super K, ? super V, ? extends KeyValue<? extends KR, ? extends VR>> selector,
            Grouped<KR, VR> grouped);

    /** The name under which the table's store can be queried, or null if the user gave it none. */
    @Nullable
    String queryableStoreName();
}
