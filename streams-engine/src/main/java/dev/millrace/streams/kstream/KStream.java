package dev.millrace.streams.kstream;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.processor.TopicNameExtractor;
import dev.millrace.streams.processor.api.FixedKeyProcessorSupplier;
import dev.millrace.streams.processor.api.ProcessorSupplier;
import dev.millrace.streams.state.KeyValueStore;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * An unbounded sequence of records, each an event of its own.
 *
 * <p>An operation that may change the key marks the stream as <em>re-keyed</em>. The next aggregation, join or {@code
 * toTable} then sends it through a repartition topic, so that equal keys meet in one task. Serdes are inherited until
 * an operation may change the type.
 */
public interface KStream<K extends @Nullable Object, V extends @Nullable Object> {
    /** As {@link #filter(Predicate, Named)}, with a generated name. */
    default KStream<K, V> filter(Predicate<? super K, ? super V> predicate) {
        return filter(predicate, Named.NONE);
    }

    /** Keeps the records that pass. */
    KStream<K, V> filter(Predicate<? super K, ? super V> predicate, Named named);

    /** As {@link #filterNot(Predicate, Named)}, with a generated name. */
    default KStream<K, V> filterNot(Predicate<? super K, ? super V> predicate) {
        return filterNot(predicate, Named.NONE);
    }

    /** Drops the records that pass. */
    KStream<K, V> filterNot(Predicate<? super K, ? super V> predicate, Named named);

    /** As {@link #selectKey(KeyValueMapper, Named)}, with a generated name. */
    default <KOut extends @Nullable Object> KStream<KOut, V> selectKey(
            KeyValueMapper<? super K, ? super V, ? extends KOut> mapper) {
        return selectKey(mapper, Named.NONE);
    }

    /** Gives each record a new key, which re-keys the stream. */
    <KOut extends @Nullable Object> KStream<KOut, V> selectKey(
            KeyValueMapper<? super K, ? super V, ? extends KOut> mapper, Named named);

    /** As {@link #mapValues(ValueMapperWithKey, Named)}, with a function that needs no key and a generated name. */
    default <VOut extends @Nullable Object> KStream<K, VOut> mapValues(ValueMapper<? super V, ? extends VOut> mapper) {
        requireNonNull(mapper, "mapper");
        return mapValues((key, value) -> mapper.apply(value), Named.NONE);
    }

    /** As {@link #mapValues(ValueMapperWithKey, Named)}, with a function that needs no key. */
    default <VOut extends @Nullable Object> KStream<K, VOut> mapValues(
            ValueMapper<? super V, ? extends VOut> mapper, Named named) {
        requireNonNull(mapper, "mapper");
        return mapValues((key, value) -> mapper.apply(value), named);
    }

    /** As {@link #mapValues(ValueMapperWithKey, Named)}, with a generated name. */
    default <VOut extends @Nullable Object> KStream<K, VOut> mapValues(
            ValueMapperWithKey<? super K, ? super V, ? extends VOut> mapper) {
        return mapValues(mapper, Named.NONE);
    }

    /** Gives each record a new value. */
    <VOut extends @Nullable Object> KStream<K, VOut> mapValues(
            ValueMapperWithKey<? super K, ? super V, ? extends VOut> mapper, Named named);

    /** As {@link #mapValuesConcurrently(ValueMapperWithKey, int, Named)}, with a generated name. */
    default <VOut extends @Nullable Object> KStream<K, VOut> mapValuesConcurrently(
            ValueMapperWithKey<? super K, ? super V, ? extends VOut> mapper, int maxInFlight) {
        return mapValuesConcurrently(mapper, maxInFlight, Named.NONE);
    }

    /**
     * Gives each record a new value by a slow call, such as one over the network. Each task makes up to so many calls at
     * once, on other threads, but those of one key in turn. The results go on in the order of the input, on the stream
     * thread, as they would from {@code mapValues}. Kafka Streams has no such method.
     *
     * <p>A call may be repeated after a crash, a failure, a restart or a rebalance. One that takes longer than {@code
     * concurrent.call.timeout.ms} is interrupted, and its record has failed.
     */
    <VOut extends @Nullable Object> KStream<K, VOut> mapValuesConcurrently(
            ValueMapperWithKey<? super K, ? super V, ? extends VOut> mapper, int maxInFlight, Named named);

    /** As {@link #map(KeyValueMapper, Named)}, with a generated name. */
    default <KOut extends @Nullable Object, VOut extends @Nullable Object> KStream<KOut, VOut> map(
            KeyValueMapper<? super K, ? super V, ? extends KeyValue<? extends KOut, ? extends VOut>> mapper) {
        return map(mapper, Named.NONE);
    }

    /** Gives each record a new key and value, which re-keys the stream. The mapper must not return null. */
    <KOut extends @Nullable Object, VOut extends @Nullable Object> KStream<KOut, VOut> map(
            KeyValueMapper<? super K, ? super V, ? extends KeyValue<? extends KOut, ? extends VOut>> mapper,
            Named named);

    /** As {@link #flatMap(KeyValueMapper, Named)}, with a generated name. */
    default <KOut extends @Nullable Object, VOut extends @Nullable Object> KStream<KOut, VOut> flatMap(
            KeyValueMapper<? super K, ? super V, ? extends Iterable<? extends KeyValue<? extends KOut, ? extends VOut>>>
                    mapper) {
        return flatMap(mapper, Named.NONE);
    }

    /** Turns each record into any number of records, which re-keys the stream. The mapper must not return null. */
    <KOut extends @Nullable Object, VOut extends @Nullable Object> KStream<KOut, VOut> flatMap(
            KeyValueMapper<? super K, ? super V, ? extends Iterable<? extends KeyValue<? extends KOut, ? extends VOut>>>
                    mapper,
            Named named);

    /**
     * As {@link #flatMapValues(ValueMapperWithKey, Named)},
     * with a function that needs no key and a generated name.
     */
    default <VOut extends @Nullable Object> KStream<K, VOut> flatMapValues(
            ValueMapper<? super V, ? extends Iterable<? extends VOut>> mapper) {
        requireNonNull(mapper, "mapper");
        return flatMapValues((key, value) -> mapper.apply(value), Named.NONE);
    }

    /** As {@link #flatMapValues(ValueMapperWithKey, Named)}, with a function that needs no key. */
    default <VOut extends @Nullable Object> KStream<K, VOut> flatMapValues(
            ValueMapper<? super V, ? extends Iterable<? extends VOut>> mapper, Named named) {
        requireNonNull(mapper, "mapper");
        return flatMapValues((key, value) -> mapper.apply(value), named);
    }

    /** As {@link #flatMapValues(ValueMapperWithKey, Named)}, with a generated name. */
    default <VOut extends @Nullable Object> KStream<K, VOut> flatMapValues(
            ValueMapperWithKey<? super K, ? super V, ? extends Iterable<? extends VOut>> mapper) {
        return flatMapValues(mapper, Named.NONE);
    }

    /** Turns each record into any number of records with the same key. The mapper must not return null. */
    <VOut extends @Nullable Object> KStream<K, VOut> flatMapValues(
            ValueMapperWithKey<? super K, ? super V, ? extends Iterable<? extends VOut>> mapper, Named named);

    /** Prints a line for each record, for debugging. */
    void print(Printed<K, V> printed);

    /** As {@link #foreach(ForeachAction, Named)}, with a generated name. */
    default void foreach(ForeachAction<? super K, ? super V> action) {
        foreach(action, Named.NONE);
    }

    /** Runs the action for each record, and ends the stream. */
    void foreach(ForeachAction<? super K, ? super V> action, Named named);

    /** As {@link #peek(ForeachAction, Named)}, with a generated name. */
    default KStream<K, V> peek(ForeachAction<? super K, ? super V> action) {
        return peek(action, Named.NONE);
    }

    /** Runs the action for each record, and passes the record on. */
    KStream<K, V> peek(ForeachAction<? super K, ? super V> action, Named named);

    /** As {@link #split(Named)}, with a generated name. */
    default BranchedKStream<K, V> split() {
        return split(Named.NONE);
    }

    /** Begins to split the stream into branches. The name is the prefix of theirs. */
    BranchedKStream<K, V> split(Named named);

    /** As {@link #merge(KStream, Named)}, with a generated name. */
    default KStream<K, V> merge(KStream<K, V> otherStream) {
        return merge(otherStream, Named.NONE);
    }

    /** The records of both streams. Each keeps its own order. */
    KStream<K, V> merge(KStream<K, V> otherStream, Named named);

    /** As {@link #repartition(Repartitioned)}, with no options. */
    default KStream<K, V> repartition() {
        return repartition(Repartitioned.with(null, null));
    }

    /**
     * Sends the stream through an internal topic, partitioned by key. Null keys are dropped, unless a left or outer
     * join follows.
     */
    KStream<K, V> repartition(Repartitioned<K, V> repartitioned);

    /** As {@link #to(String, Produced)}, with the inherited or default serdes. */
    default void to(String topic) {
        to(topic, Produced.with(null, null));
    }

    /** Writes the records to a topic, which must exist. */
    void to(String topic, Produced<K, V> produced);

    /** As {@link #to(TopicNameExtractor, Produced)}, with the inherited or default serdes. */
    default void to(TopicNameExtractor<K, V> topicExtractor) {
        to(topicExtractor, Produced.with(null, null));
    }

    /** Writes each record to the topic that the extractor names. */
    void to(TopicNameExtractor<K, V> topicExtractor, Produced<K, V> produced);

    /** As {@link #toTable(Named, Materialized)}, with a generated name and no options for a store. */
    default KTable<K, V> toTable() {
        return toTable(Named.NONE, Materialized.absent());
    }

    /** As {@link #toTable(Named, Materialized)}, with a generated name. */
    default KTable<K, V> toTable(Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized) {
        return toTable(Named.NONE, materialized);
    }

    /** As {@link #toTable(Named, Materialized)}, with no options for a store. */
    default KTable<K, V> toTable(Named named) {
        return toTable(named, Materialized.absent());
    }

    /** Reads the records as updates of a table: a null value deletes, and a null key is dropped. */
    KTable<K, V> toTable(Named named, Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized);

    /** Groups the records by their key, with the inherited serdes. */
    KGroupedStream<K, V> groupByKey();

    /** Groups the records by their key. */
    KGroupedStream<K, V> groupByKey(Grouped<K, V> grouped);

    /** Groups the records by a new key, with the default serde for keys and the inherited one for values. */
    <KOut extends @Nullable Object> KGroupedStream<KOut, V> groupBy(
            KeyValueMapper<? super K, ? super V, KOut> keySelector);

    /** Groups the records by a new key, through a repartition topic. */
    <KOut extends @Nullable Object> KGroupedStream<KOut, V> groupBy(
            KeyValueMapper<? super K, ? super V, KOut> keySelector, Grouped<KOut, V> grouped);

    /** As {@link #join(KTable, ValueJoinerWithKey, Joined)}, with a function that needs no key and no options. */
    default <VTable extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> join(
            KTable<K, VTable> table, ValueJoiner<? super V, ? super VTable, ? extends VOut> joiner) {
        requireNonNull(joiner, "joiner");
        return join(table, (key, left, right) -> joiner.apply(left, right), Joined.with(null, null, null));
    }

    /** As {@link #join(KTable, ValueJoinerWithKey, Joined)}, with a function that needs no key. */
    default <VTable extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> join(
            KTable<K, VTable> table,
            ValueJoiner<? super V, ? super VTable, ? extends VOut> joiner,
            Joined<K, V, VTable> joined) {
        requireNonNull(joiner, "joiner");
        return join(table, (key, left, right) -> joiner.apply(left, right), joined);
    }

    /** As {@link #join(KTable, ValueJoinerWithKey, Joined)}, with no options. */
    default <VTable extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> join(
            KTable<K, VTable> table, ValueJoinerWithKey<? super K, ? super V, ? super VTable, ? extends VOut> joiner) {
        return join(table, joiner, Joined.with(null, null, null));
    }

    /**
     * Joins each record with the table's row for its key, and drops it if there is none. Updates of the table produce
     * no output. The two must have equal partition counts.
     */
    <VTable extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> join(
            KTable<K, VTable> table,
            ValueJoinerWithKey<? super K, ? super V, ? super VTable, ? extends VOut> joiner,
            Joined<K, V, VTable> joined);

    /** As {@link #leftJoin(KTable, ValueJoinerWithKey, Joined)}, with a function that needs no key and no options. */
    default <VTable extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> leftJoin(
            KTable<K, VTable> table, ValueJoiner<? super V, ? super VTable, ? extends VOut> joiner) {
        requireNonNull(joiner, "joiner");
        return leftJoin(table, (key, left, right) -> joiner.apply(left, right), Joined.with(null, null, null));
    }

    /** As {@link #leftJoin(KTable, ValueJoinerWithKey, Joined)}, with a function that needs no key. */
    default <VTable extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> leftJoin(
            KTable<K, VTable> table,
            ValueJoiner<? super V, ? super VTable, ? extends VOut> joiner,
            Joined<K, V, VTable> joined) {
        requireNonNull(joiner, "joiner");
        return leftJoin(table, (key, left, right) -> joiner.apply(left, right), joined);
    }

    /** As {@link #leftJoin(KTable, ValueJoinerWithKey, Joined)}, with no options. */
    default <VTable extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> leftJoin(
            KTable<K, VTable> table, ValueJoinerWithKey<? super K, ? super V, ? super VTable, ? extends VOut> joiner) {
        return leftJoin(table, joiner, Joined.with(null, null, null));
    }

    /** Joins each record with the table's row for its key, or with null if there is none. */
    <VTable extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> leftJoin(
            KTable<K, VTable> table,
            ValueJoinerWithKey<? super K, ? super V, ? super VTable, ? extends VOut> joiner,
            Joined<K, V, VTable> joined);

    /** As {@link #join(KStream, ValueJoinerWithKey, JoinWindows, StreamJoined)}, with no key and no options. */
    default <VRight extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> join(
            KStream<K, VRight> rightStream,
            ValueJoiner<? super V, ? super VRight, ? extends VOut> joiner,
            JoinWindows windows) {
        return join(rightStream, joiner, windows, StreamJoined.<K, V, VRight>as(null));
    }

    /** As {@link #join(KStream, ValueJoinerWithKey, JoinWindows, StreamJoined)}, with no options. */
    default <VRight extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> join(
            KStream<K, VRight> rightStream,
            ValueJoinerWithKey<? super K, ? super V, ? super VRight, ? extends VOut> joiner,
            JoinWindows windows) {
        return join(rightStream, joiner, windows, StreamJoined.<K, V, VRight>as(null));
    }

    /** As {@link #join(KStream, ValueJoinerWithKey, JoinWindows, StreamJoined)}, with no key. */
    default <VRight extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> join(
            KStream<K, VRight> rightStream,
            ValueJoiner<? super V, ? super VRight, ? extends VOut> joiner,
            JoinWindows windows,
            StreamJoined<K, V, VRight> streamJoined) {
        requireNonNull(joiner, "joiner");
        return this.<VRight, VOut>join(
                rightStream, (key, left, right) -> joiner.apply(left, right), windows, streamJoined);
    }

    /** Joins each record with every record of the other stream that has its key and lies in the window. */
    <VRight extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> join(
            KStream<K, VRight> rightStream,
            ValueJoinerWithKey<? super K, ? super V, ? super VRight, ? extends VOut> joiner,
            JoinWindows windows,
            StreamJoined<K, V, VRight> streamJoined);

    /** As {@link #leftJoin(KStream, ValueJoinerWithKey, JoinWindows, StreamJoined)}, with no key and no options. */
    default <VRight extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> leftJoin(
            KStream<K, VRight> rightStream,
            ValueJoiner<? super V, ? super VRight, ? extends VOut> joiner,
            JoinWindows windows) {
        return leftJoin(rightStream, joiner, windows, StreamJoined.<K, V, VRight>as(null));
    }

    /** As {@link #leftJoin(KStream, ValueJoinerWithKey, JoinWindows, StreamJoined)}, with no options. */
    default <VRight extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> leftJoin(
            KStream<K, VRight> rightStream,
            ValueJoinerWithKey<? super K, ? super V, ? super VRight, ? extends VOut> joiner,
            JoinWindows windows) {
        return leftJoin(rightStream, joiner, windows, StreamJoined.<K, V, VRight>as(null));
    }

    /** As {@link #leftJoin(KStream, ValueJoinerWithKey, JoinWindows, StreamJoined)}, with no key. */
    default <VRight extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> leftJoin(
            KStream<K, VRight> rightStream,
            ValueJoiner<? super V, ? super VRight, ? extends VOut> joiner,
            JoinWindows windows,
            StreamJoined<K, V, VRight> streamJoined) {
        requireNonNull(joiner, "joiner");
        return this.<VRight, VOut>leftJoin(
                rightStream, (key, left, right) -> joiner.apply(left, right), windows, streamJoined);
    }

    /** As the inner join, but a left record that finds no partner is joined with null once its window closes. */
    <VRight extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> leftJoin(
            KStream<K, VRight> rightStream,
            ValueJoinerWithKey<? super K, ? super V, ? super VRight, ? extends VOut> joiner,
            JoinWindows windows,
            StreamJoined<K, V, VRight> streamJoined);

    /** As {@link #outerJoin(KStream, ValueJoinerWithKey, JoinWindows, StreamJoined)}, with no key and no options. */
    default <VRight extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> outerJoin(
            KStream<K, VRight> rightStream,
            ValueJoiner<? super V, ? super VRight, ? extends VOut> joiner,
            JoinWindows windows) {
        return outerJoin(rightStream, joiner, windows, StreamJoined.<K, V, VRight>as(null));
    }

    /** As {@link #outerJoin(KStream, ValueJoinerWithKey, JoinWindows, StreamJoined)}, with no options. */
    default <VRight extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> outerJoin(
            KStream<K, VRight> rightStream,
            ValueJoinerWithKey<? super K, ? super V, ? super VRight, ? extends VOut> joiner,
            JoinWindows windows) {
        return outerJoin(rightStream, joiner, windows, StreamJoined.<K, V, VRight>as(null));
    }

    /** As {@link #outerJoin(KStream, ValueJoinerWithKey, JoinWindows, StreamJoined)}, with no key. */
    default <VRight extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> outerJoin(
            KStream<K, VRight> rightStream,
            ValueJoiner<? super V, ? super VRight, ? extends VOut> joiner,
            JoinWindows windows,
            StreamJoined<K, V, VRight> streamJoined) {
        requireNonNull(joiner, "joiner");
        return this.<VRight, VOut>outerJoin(
                rightStream, (key, left, right) -> joiner.apply(left, right), windows, streamJoined);
    }

    /** As the left join, for the records of both streams. */
    <VRight extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> outerJoin(
            KStream<K, VRight> rightStream,
            ValueJoinerWithKey<? super K, ? super V, ? super VRight, ? extends VOut> joiner,
            JoinWindows windows,
            StreamJoined<K, V, VRight> streamJoined);

    /** Joins with a global table, with a joiner that needs no keys and a generated name. */
    default <GlobalKey extends @Nullable Object, GlobalValue extends @Nullable Object, VOut extends @Nullable Object>
            KStream<K, VOut> join(
                    GlobalKTable<GlobalKey, GlobalValue> globalTable,
                    KeyValueMapper<? super K, ? super V, ? extends GlobalKey> keySelector,
                    ValueJoiner<? super V, ? super GlobalValue, ? extends VOut> joiner) {
        return join(globalTable, keySelector, joiner, Named.NONE);
    }

    /** Joins with a global table, with a generated name. */
    default <GlobalKey extends @Nullable Object, GlobalValue extends @Nullable Object, VOut extends @Nullable Object>
            KStream<K, VOut> join(
                    GlobalKTable<GlobalKey, GlobalValue> globalTable,
                    KeyValueMapper<? super K, ? super V, ? extends GlobalKey> keySelector,
                    ValueJoinerWithStreamAndMappedKey<
                                    ? super K, ? super GlobalKey, ? super V, ? super GlobalValue, ? extends VOut>
                            joiner) {
        return join(globalTable, keySelector, joiner, Named.NONE);
    }

    /** Joins with a global table, with a joiner that needs no keys. */
    default <GlobalKey extends @Nullable Object, GlobalValue extends @Nullable Object, VOut extends @Nullable Object>
            KStream<K, VOut> join(
                    GlobalKTable<GlobalKey, GlobalValue> globalTable,
                    KeyValueMapper<? super K, ? super V, ? extends GlobalKey> keySelector,
                    ValueJoiner<? super V, ? super GlobalValue, ? extends VOut> joiner,
                    Named named) {
        requireNonNull(joiner, "joiner");
        return this.<GlobalKey, GlobalValue, VOut>join(
                globalTable, keySelector, (key, mapped, value, row) -> joiner.apply(value, row), named);
    }

    /** Joins with a global table, with a joiner that takes the stream's key and a generated name. */
    default <GlobalKey extends @Nullable Object, GlobalValue extends @Nullable Object, VOut extends @Nullable Object>
            KStream<K, VOut> join(
                    GlobalKTable<GlobalKey, GlobalValue> globalTable,
                    KeyValueMapper<? super K, ? super V, ? extends GlobalKey> keySelector,
                    ValueJoinerWithKey<? super K, ? super V, ? super GlobalValue, ? extends VOut> joiner) {
        return join(globalTable, keySelector, joiner, Named.NONE);
    }

    /** Joins with a global table, with a joiner that takes the stream's key. */
    default <GlobalKey extends @Nullable Object, GlobalValue extends @Nullable Object, VOut extends @Nullable Object>
            KStream<K, VOut> join(
                    GlobalKTable<GlobalKey, GlobalValue> globalTable,
                    KeyValueMapper<? super K, ? super V, ? extends GlobalKey> keySelector,
                    ValueJoinerWithKey<? super K, ? super V, ? super GlobalValue, ? extends VOut> joiner,
                    Named named) {
        requireNonNull(joiner, "joiner");
        return this.<GlobalKey, GlobalValue, VOut>join(
                globalTable, keySelector, (key, mapped, value, row) -> joiner.apply(key, value, row), named);
    }

    /** Joins each record with the global table's row of the selected key, if there is one. It never repartitions. */
    <GlobalKey extends @Nullable Object, GlobalValue extends @Nullable Object, VOut extends @Nullable Object>
            KStream<K, VOut> join(
                    GlobalKTable<GlobalKey, GlobalValue> globalTable,
                    KeyValueMapper<? super K, ? super V, ? extends GlobalKey> keySelector,
                    ValueJoinerWithStreamAndMappedKey<
                                    ? super K, ? super GlobalKey, ? super V, ? super GlobalValue, ? extends VOut>
                            joiner,
                    Named named);

    /** Joins with a global table, with a joiner that needs no keys and a generated name. */
    default <GlobalKey extends @Nullable Object, GlobalValue extends @Nullable Object, VOut extends @Nullable Object>
            KStream<K, VOut> leftJoin(
                    GlobalKTable<GlobalKey, GlobalValue> globalTable,
                    KeyValueMapper<? super K, ? super V, ? extends GlobalKey> keySelector,
                    ValueJoiner<? super V, ? super GlobalValue, ? extends VOut> joiner) {
        return leftJoin(globalTable, keySelector, joiner, Named.NONE);
    }

    /** Joins with a global table, with a generated name. */
    default <GlobalKey extends @Nullable Object, GlobalValue extends @Nullable Object, VOut extends @Nullable Object>
            KStream<K, VOut> leftJoin(
                    GlobalKTable<GlobalKey, GlobalValue> globalTable,
                    KeyValueMapper<? super K, ? super V, ? extends GlobalKey> keySelector,
                    ValueJoinerWithStreamAndMappedKey<
                                    ? super K, ? super GlobalKey, ? super V, ? super GlobalValue, ? extends VOut>
                            joiner) {
        return leftJoin(globalTable, keySelector, joiner, Named.NONE);
    }

    /** Joins with a global table, with a joiner that needs no keys. */
    default <GlobalKey extends @Nullable Object, GlobalValue extends @Nullable Object, VOut extends @Nullable Object>
            KStream<K, VOut> leftJoin(
                    GlobalKTable<GlobalKey, GlobalValue> globalTable,
                    KeyValueMapper<? super K, ? super V, ? extends GlobalKey> keySelector,
                    ValueJoiner<? super V, ? super GlobalValue, ? extends VOut> joiner,
                    Named named) {
        requireNonNull(joiner, "joiner");
        return this.<GlobalKey, GlobalValue, VOut>leftJoin(
                globalTable, keySelector, (key, mapped, value, row) -> joiner.apply(value, row), named);
    }

    /** Joins with a global table, with a joiner that takes the stream's key and a generated name. */
    default <GlobalKey extends @Nullable Object, GlobalValue extends @Nullable Object, VOut extends @Nullable Object>
            KStream<K, VOut> leftJoin(
                    GlobalKTable<GlobalKey, GlobalValue> globalTable,
                    KeyValueMapper<? super K, ? super V, ? extends GlobalKey> keySelector,
                    ValueJoinerWithKey<? super K, ? super V, ? super GlobalValue, ? extends VOut> joiner) {
        return leftJoin(globalTable, keySelector, joiner, Named.NONE);
    }

    /** Joins with a global table, with a joiner that takes the stream's key. */
    default <GlobalKey extends @Nullable Object, GlobalValue extends @Nullable Object, VOut extends @Nullable Object>
            KStream<K, VOut> leftJoin(
                    GlobalKTable<GlobalKey, GlobalValue> globalTable,
                    KeyValueMapper<? super K, ? super V, ? extends GlobalKey> keySelector,
                    ValueJoinerWithKey<? super K, ? super V, ? super GlobalValue, ? extends VOut> joiner,
                    Named named) {
        requireNonNull(joiner, "joiner");
        return this.<GlobalKey, GlobalValue, VOut>leftJoin(
                globalTable, keySelector, (key, mapped, value, row) -> joiner.apply(key, value, row), named);
    }

    /** Joins each record with the global table's row of the selected key, or with null. It never repartitions. */
    <GlobalKey extends @Nullable Object, GlobalValue extends @Nullable Object, VOut extends @Nullable Object>
            KStream<K, VOut> leftJoin(
                    GlobalKTable<GlobalKey, GlobalValue> globalTable,
                    KeyValueMapper<? super K, ? super V, ? extends GlobalKey> keySelector,
                    ValueJoinerWithStreamAndMappedKey<
                                    ? super K, ? super GlobalKey, ? super V, ? super GlobalValue, ? extends VOut>
                            joiner,
                    Named named);

    /** As {@link #process(ProcessorSupplier, Named, String...)}, with a generated name. */
    default <KOut extends @Nullable Object, VOut extends @Nullable Object> KStream<KOut, VOut> process(
            ProcessorSupplier<? super K, ? super V, ? extends KOut, ? extends VOut> processorSupplier,
            String... stateStoreNames) {
        return process(processorSupplier, Named.NONE, stateStoreNames);
    }

    /**
     * Runs a processor, connected to the named stores and to its supplier's. It re-keys the stream, and never
     * repartitions its input.
     */
    <KOut extends @Nullable Object, VOut extends @Nullable Object> KStream<KOut, VOut> process(
            ProcessorSupplier<? super K, ? super V, ? extends KOut, ? extends VOut> processorSupplier,
            Named named,
            String... stateStoreNames);

    /** As {@link #processValues(FixedKeyProcessorSupplier, Named, String...)}, with a generated name. */
    default <VOut extends @Nullable Object> KStream<K, VOut> processValues(
            FixedKeyProcessorSupplier<? super K, ? super V, ? extends VOut> processorSupplier,
            String... stateStoreNames) {
        return processValues(processorSupplier, Named.NONE, stateStoreNames);
    }

    /** Runs a processor that cannot change the key, connected to the named stores and to its supplier's. */
    <VOut extends @Nullable Object> KStream<K, VOut> processValues(
            FixedKeyProcessorSupplier<? super K, ? super V, ? extends VOut> processorSupplier,
            Named named,
            String... stateStoreNames);
}
