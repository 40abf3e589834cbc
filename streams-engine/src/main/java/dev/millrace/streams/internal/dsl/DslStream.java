package dev.millrace.streams.internal.dsl;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.operator.Concurrent;
import dev.millrace.streams.internal.operator.Grace;
import dev.millrace.streams.internal.operator.JoinKind;
import dev.millrace.streams.internal.operator.Lookup;
import dev.millrace.streams.internal.operator.LookupJoin;
import dev.millrace.streams.internal.operator.Operator;
import dev.millrace.streams.internal.operator.Processors;
import dev.millrace.streams.internal.operator.Stateless;
import dev.millrace.streams.internal.plan.SerdePair;
import dev.millrace.streams.kstream.BranchedKStream;
import dev.millrace.streams.kstream.ForeachAction;
import dev.millrace.streams.kstream.GlobalKTable;
import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.Joined;
import dev.millrace.streams.kstream.KGroupedStream;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.KeyValueMapper;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Named;
import dev.millrace.streams.kstream.Predicate;
import dev.millrace.streams.kstream.Printed;
import dev.millrace.streams.kstream.Produced;
import dev.millrace.streams.kstream.Repartitioned;
import dev.millrace.streams.kstream.StreamJoined;
import dev.millrace.streams.kstream.ValueJoinerWithKey;
import dev.millrace.streams.kstream.ValueJoinerWithStreamAndMappedKey;
import dev.millrace.streams.kstream.ValueMapperWithKey;
import dev.millrace.streams.processor.TopicNameExtractor;
import dev.millrace.streams.processor.api.FixedKeyProcessorSupplier;
import dev.millrace.streams.processor.api.ProcessorSupplier;
import dev.millrace.streams.state.BuiltInDslStoreSuppliers;
import dev.millrace.streams.state.KeyValueStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** A stream's operations. */
final class DslStream<K extends @Nullable Object, V extends @Nullable Object> implements KStream<K, V> {
    private final Flow flow;

    /** The repartition that this stream's unnamed joins share. */
    private @Nullable Flow forJoins;

    DslStream(Flow flow) {
        this.flow = flow;
    }

    @Override
    public KStream<K, V> filter(Predicate<? super K, ? super V> predicate, Named named) {
        return new DslStream<>(flow.then("KSTREAM-FILTER", named, Stateless.<K, V>filter(predicate, true)));
    }

    @Override
    public KStream<K, V> filterNot(Predicate<? super K, ? super V> predicate, Named named) {
        return new DslStream<>(flow.then("KSTREAM-FILTER", named, Stateless.<K, V>filter(predicate, false)));
    }

    @Override
    public <KOut extends @Nullable Object> KStream<KOut, V> selectKey(
            KeyValueMapper<? super K, ? super V, ? extends KOut> mapper, Named named) {
        return new DslStream<>(keyedBy(mapper, Options.nameOf(named)));
    }

    @Override
    public <VOut extends @Nullable Object> KStream<K, VOut> mapValues(
            ValueMapperWithKey<? super K, ? super V, ? extends VOut> mapper, Named named) {
        return new DslStream<>(flow.then("KSTREAM-MAPVALUES", named, Stateless.<K, V, VOut>mapValues(mapper))
                .withNewValues());
    }

    @Override
    public <VOut extends @Nullable Object> KStream<K, VOut> mapValuesConcurrently(
            ValueMapperWithKey<? super K, ? super V, ? extends VOut> mapper, int maxInFlight, Named named) {
        return new DslStream<>(flow.then("KSTREAM-MAPVALUES", named, new Concurrent<K, V, VOut>(mapper, maxInFlight))
                .withNewValues());
    }

    @Override
    public <KOut extends @Nullable Object, VOut extends @Nullable Object> KStream<KOut, VOut> map(
            KeyValueMapper<? super K, ? super V, ? extends KeyValue<? extends KOut, ? extends VOut>> mapper,
            Named named) {
        return new DslStream<>(flow.then("KSTREAM-MAP", named, Stateless.<K, V, KOut, VOut>map(mapper))
                .withNewKeys()
                .withNewValues());
    }

    @Override
    public <KOut extends @Nullable Object, VOut extends @Nullable Object> KStream<KOut, VOut> flatMap(
            KeyValueMapper<? super K, ? super V, ? extends Iterable<? extends KeyValue<? extends KOut, ? extends VOut>>>
                    mapper,
            Named named) {
        return new DslStream<>(flow.then("KSTREAM-FLATMAP", named, Stateless.<K, V, KOut, VOut>flatMap(mapper))
                .withNewKeys()
                .withNewValues());
    }

    @Override
    public <VOut extends @Nullable Object> KStream<K, VOut> flatMapValues(
            ValueMapperWithKey<? super K, ? super V, ? extends Iterable<? extends VOut>> mapper, Named named) {
        return new DslStream<>(flow.then("KSTREAM-FLATMAPVALUES", named, Stateless.<K, V, VOut>flatMapValues(mapper))
                .withNewValues());
    }

    @Override
    public void print(Printed<K, V> printed) {
        Options.OfPrinted<K, V> options = new Options.OfPrinted<>(printed);
        flow.then(flow.graph().name("KSTREAM-PRINTER", options.name()), Stateless.peek(options.action(flow.node())));
    }

    @Override
    public void foreach(ForeachAction<? super K, ? super V> action, Named named) {
        flow.then("KSTREAM-FOREACH", named, Stateless.<K, V>peek(action));
    }

    @Override
    public KStream<K, V> peek(ForeachAction<? super K, ? super V> action, Named named) {
        return new DslStream<>(flow.then("KSTREAM-PEEK", named, Stateless.<K, V>peek(action)));
    }

    @Override
    public BranchedKStream<K, V> split(Named named) {
        return new DslBranches<>(flow, named);
    }

    @Override
    public KStream<K, V> merge(KStream<K, V> otherStream, Named named) {
        Flow other = ((DslStream<K, V>) requireNonNull(otherStream, "otherStream")).flow;
        Set<String> sources = flow.sourcesWith(other);
        String name = flow.graph().name("KSTREAM-MERGE", Options.nameOf(named));
        flow.graph()
                .addProcessor(
                        name, Stream.of(flow.node(), other.node()).distinct().toList(), Stateless.passThrough());
        flow.graph().merger().merges(name);
        return new DslStream<>(
                new Flow(flow.graph(), name, SerdePair.NONE, sources, flow.rekeyed() || other.rekeyed()));
    }

    @Override
    public KStream<K, V> repartition(Repartitioned<K, V> repartitioned) {
        return new DslStream<>(new Options.OfRepartitioned<>(repartitioned).apply(flow));
    }

    @Override
    public void to(String topic, Produced<K, V> produced) {
        flow.graph().add(new Options.OfProduced<>(produced).sink(flow, requireNonNull(topic, "topic"), null));
    }

    @Override
    public void to(TopicNameExtractor<K, V> topicExtractor, Produced<K, V> produced) {
        flow.graph()
                .add(new Options.OfProduced<>(produced)
                        .sink(flow, null, requireNonNull(topicExtractor, "topicExtractor")));
    }

    @Override
    public KTable<K, V> toTable(Named named, Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized) {
        StoreOptions<K, V, ?> store = new StoreOptions<>(materialized);
        String name = flow.graph().name("KSTREAM-TOTABLE", Options.nameOf(named));
        String storeName = store.name("KSTREAM-TOTABLE", flow.graph());
        SerdePair serdes = store.serdes().orStore(storeName).or(flow.serdes());
        flow.graph().roles().table(storeName, "table");
        Flow input = flow;
        if (flow.rekeyed()) {
            Repartition repartition = Repartition.named(name, flow.graph());
            flow.graph().roles().beforeTable(repartition.topic());
            input = repartition.apply(flow, store.serdes(), serdes);
        }
        return DslTable.fromUpdates(
                input,
                name,
                store,
                storeName,
                store.isAbsent() ? serdes : store.serdes().orStore(storeName).or(serdes.belowDefault()),
                serdes);
    }

    @Override
    public KGroupedStream<K, V> groupByKey() {
        return new DslGroups<>(new Grouping(flow, null, SerdePair.NONE));
    }

    @Override
    public KGroupedStream<K, V> groupByKey(Grouped<K, V> grouped) {
        return groups(flow, new Options.OfGrouped<>(grouped));
    }

    @Override
    public <KOut extends @Nullable Object> KGroupedStream<KOut, V> groupBy(
            KeyValueMapper<? super K, ? super V, KOut> keySelector) {
        return new DslGroups<>(new Grouping(keyedBy(keySelector, null), null, SerdePair.NONE));
    }

    @Override
    public <KOut extends @Nullable Object> KGroupedStream<KOut, V> groupBy(
            KeyValueMapper<? super K, ? super V, KOut> keySelector, Grouped<KOut, V> grouped) {
        Options.OfGrouped<KOut, V> options = new Options.OfGrouped<>(grouped);
        return groups(keyedBy(keySelector, options.name()), options);
    }

    @Override
    public <VTable extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> join(
            KTable<K, VTable> table,
            ValueJoinerWithKey<? super K, ? super V, ? super VTable, ? extends VOut> joiner,
            Joined<K, V, VTable> joined) {
        return joinTable(table, joiner, joined, false);
    }

    @Override
    public <VTable extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> leftJoin(
            KTable<K, VTable> table,
            ValueJoinerWithKey<? super K, ? super V, ? super VTable, ? extends VOut> joiner,
            Joined<K, V, VTable> joined) {
        return joinTable(table, joiner, joined, true);
    }

    @Override
    public <VRight extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> join(
            KStream<K, VRight> rightStream,
            ValueJoinerWithKey<? super K, ? super V, ? super VRight, ? extends VOut> joiner,
            JoinWindows windows,
            StreamJoined<K, V, VRight> streamJoined) {
        return joinStream(JoinKind.INNER, rightStream, joiner, windows, streamJoined);
    }

    @Override
    public <GlobalKey extends @Nullable Object, GlobalValue extends @Nullable Object, VOut extends @Nullable Object>
            KStream<K, VOut> join(
                    GlobalKTable<GlobalKey, GlobalValue> globalTable,
                    KeyValueMapper<? super K, ? super V, ? extends GlobalKey> keySelector,
                    ValueJoinerWithStreamAndMappedKey<
                                    ? super K, ? super GlobalKey, ? super V, ? super GlobalValue, ? extends VOut>
                            joiner,
                    Named named) {
        return joinGlobal(globalTable, keySelector, joiner, named, false);
    }

    @Override
    public <VRight extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> leftJoin(
            KStream<K, VRight> rightStream,
            ValueJoinerWithKey<? super K, ? super V, ? super VRight, ? extends VOut> joiner,
            JoinWindows windows,
            StreamJoined<K, V, VRight> streamJoined) {
        return joinStream(JoinKind.LEFT, rightStream, joiner, windows, streamJoined);
    }

    @Override
    public <GlobalKey extends @Nullable Object, GlobalValue extends @Nullable Object, VOut extends @Nullable Object>
            KStream<K, VOut> leftJoin(
                    GlobalKTable<GlobalKey, GlobalValue> globalTable,
                    KeyValueMapper<? super K, ? super V, ? extends GlobalKey> keySelector,
                    ValueJoinerWithStreamAndMappedKey<
                                    ? super K, ? super GlobalKey, ? super V, ? super GlobalValue, ? extends VOut>
                            joiner,
                    Named named) {
        return joinGlobal(globalTable, keySelector, joiner, named, true);
    }

    @Override
    public <VRight extends @Nullable Object, VOut extends @Nullable Object> KStream<K, VOut> outerJoin(
            KStream<K, VRight> rightStream,
            ValueJoinerWithKey<? super K, ? super V, ? super VRight, ? extends VOut> joiner,
            JoinWindows windows,
            StreamJoined<K, V, VRight> streamJoined) {
        return joinStream(JoinKind.OUTER, rightStream, joiner, windows, streamJoined);
    }

    @Override
    public <KOut extends @Nullable Object, VOut extends @Nullable Object> KStream<KOut, VOut> process(
            ProcessorSupplier<? super K, ? super V, ? extends KOut, ? extends VOut> processorSupplier,
            Named named,
            String... stateStoreNames) {
        return new DslStream<>(processor("KSTREAM-PROCESSOR", named, Processors.of(processorSupplier), stateStoreNames)
                .withAnyKeys()
                .withNewValues());
    }

    @Override
    public <VOut extends @Nullable Object> KStream<K, VOut> processValues(
            FixedKeyProcessorSupplier<? super K, ? super V, ? extends VOut> processorSupplier,
            Named named,
            String... stateStoreNames) {
        return new DslStream<>(
                processor("KSTREAM-PROCESSVALUES", named, Processors.ofFixedKey(processorSupplier), stateStoreNames)
                        .withNewValues());
    }

    private Flow keyedBy(KeyValueMapper<? super K, ? super V, ?> mapper, @Nullable String name) {
        return flow.then(flow.graph().name("KSTREAM-KEY-SELECT", name), Stateless.<K, V, Object>selectKey(mapper))
                .withNewKeys();
    }

    private static <K extends @Nullable Object, V extends @Nullable Object> KGroupedStream<K, V> groups(
            Flow keyed, Options.OfGrouped<K, V> options) {
        return new DslGroups<>(
                new Grouping(keyed.with(keyed.serdes().belowDefault()), options.name(), options.serdes()));
    }

    private Flow processor(String prefix, Named named, Operator<?, ?, ?, ?> operator, String... stores) {
        return flow.then(
                        requireNonNullElseGet(
                                Options.nameOf(named), () -> flow.graph().nextName(prefix)),
                        operator)
                .using(List.of(stores));
    }

    private <T, R> KStream<K, R> joinTable(
            KTable<K, T> table,
            ValueJoinerWithKey<? super K, ? super V, ? super T, ? extends R> joiner,
            Joined<K, V, T> joined,
            boolean left) {
        requireNonNull(joiner, "joiner");
        DslTable<K, T> other = DslTable.of(table);
        Options.OfJoined<K, V, T> options = new Options.OfJoined<>(joined);
        Graph graph = flow.graph();
        Flow input = keyedForJoin(options.name(), options.streamSerdes(), "left");
        Set<String> sources = input.sourcesWith(other.flow());
        SerdePair serdes = options.streamSerdes().or(input.serdes());
        Lookup<K, T> lookup = other.lookup();
        String name = graph.name(left ? "KSTREAM-LEFTJOIN" : "KSTREAM-JOIN", options.name());
        Operator<K, V, K, R> join = new LookupJoin<K, V, K, T, R>(
                lookup, (key, value) -> key, (key, same, value, row) -> joiner.apply(key, value, row), left);
        Duration grace = options.grace();
        if (grace != null) {
            String store = name + "-Buffer";
            graph.roles().graceBuffer(store);
            SerdePair buffered = options.streamSerdes().orStore(store).or(input.serdes());
            join = new Grace<>(
                    join,
                    store,
                    graceMs(grace, other),
                    graph.inStore(store, id -> name, buffered, true, "Joined"),
                    graph.inStore(store, id -> name, buffered, false, "Joined"));
            graph.add(StoreOptions.ofOperator(BuiltInDslStoreSuppliers.ROCKS_DB, Map.of())
                    .byteStore(store));
            graph.connect(name, Set.of(store));
        }
        input.then(name, join).using(lookup.stores());
        graph.copartition(sources);
        if (left) {
            graph.keepNullKeysAbove(name);
        }
        return new DslStream<>(new Flow(graph, name, serdes.keyOnly(), sources, false));
    }

    private static long graceMs(Duration grace, DslTable<?, ?> table) {
        long millis = Durations.millis(grace, "The grace period", 0);
        if (millis > table.historyMs()) {
            throw new IllegalArgumentException(
                    "A join with a grace period of %d ms needs a versioned table with a history at least as long, but this one has %s. Give it such a store."
                            .formatted(millis, table.historyMs() < 0 ? "none" : table.historyMs() + " ms"));
        }
        return millis;
    }

    private <G, T, R> KStream<K, R> joinGlobal(
            GlobalKTable<G, T> table,
            KeyValueMapper<? super K, ? super V, ? extends G> keySelector,
            ValueJoinerWithStreamAndMappedKey<? super K, ? super G, ? super V, ? super T, ? extends R> joiner,
            Named named,
            boolean left) {
        Lookup<G, T> lookup = Lookup.inStore(((DslGlobalTable<G, T>) requireNonNull(table, "globalTable")).store());
        Flow result = flow.then(
                "KSTREAM-LEFTJOIN",
                named,
                new LookupJoin<K, V, G, T, R>(
                        lookup, requireNonNull(keySelector, "keySelector"), requireNonNull(joiner, "joiner"), left));
        if (left) {
            flow.graph().keepNullKeysAbove(result.node());
        }
        return new DslStream<>(result.withNewValues());
    }

    private <O, R> KStream<K, R> joinStream(
            JoinKind kind,
            KStream<K, O> other,
            ValueJoinerWithKey<? super K, ? super V, ? super O, ? extends R> joiner,
            JoinWindows windows,
            StreamJoined<K, V, O> streamJoined) {
        return new DslStream<>(new StreamJoins<>(kind, windows, streamJoined)
                .<R>join(this, (DslStream<K, O>) requireNonNull(other, "rightStream"), joiner));
    }

    /** The records, each key's in one task. */
    Flow keyedForJoin(@Nullable String name, SerdePair given, String side) {
        if (!flow.rekeyed()) {
            return flow;
        }
        Repartition repartition = Repartition.named(requireNonNullElse(name, flow.node()), flow.graph());
        if (name != null || forJoins == null) {
            flow.graph().roles().beforeJoin(repartition.topic(), side);
            forJoins = repartition.apply(flow, given, flow.serdes());
        }
        return forJoins.with(given.orTopic(Set.of(repartition.topic())).or(flow.serdes()));
    }
}
