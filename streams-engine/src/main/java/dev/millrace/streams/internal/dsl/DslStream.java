package dev.millrace.streams.internal.dsl;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.internal.operator.Lookup;
import dev.millrace.streams.internal.operator.Operator;
import dev.millrace.streams.internal.operator.Processors;
import dev.millrace.streams.internal.operator.Stateless;
import dev.millrace.streams.internal.operator.Tables;
import dev.millrace.streams.internal.plan.SerdePair;
import dev.millrace.streams.kstream.BranchedKStream;
import dev.millrace.streams.kstream.ForeachAction;
import dev.millrace.streams.kstream.Grouped;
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
import dev.millrace.streams.kstream.ValueJoinerWithKey;
import dev.millrace.streams.kstream.ValueMapperWithKey;
import dev.millrace.streams.processor.ConnectedStoreProvider;
import dev.millrace.streams.processor.TopicNameExtractor;
import dev.millrace.streams.processor.api.FixedKeyProcessorSupplier;
import dev.millrace.streams.processor.api.ProcessorSupplier;
import dev.millrace.streams.state.KeyValueStore;
import java.util.List;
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
        Flow input = flow.rekeyed() ? Repartition.named(name, flow.graph()).apply(flow, store.serdes(), serdes) : flow;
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
    public <KOut extends @Nullable Object, VOut extends @Nullable Object> KStream<KOut, VOut> process(
            ProcessorSupplier<? super K, ? super V, ? extends KOut, ? extends VOut> processorSupplier,
            Named named,
            String... stateStoreNames) {
        return new DslStream<>(processor(
                        "KSTREAM-PROCESSOR",
                        named,
                        Processors.of(processorSupplier),
                        processorSupplier,
                        stateStoreNames)
                .withNewKeys()
                .withNewValues());
    }

    @Override
    public <VOut extends @Nullable Object> KStream<K, VOut> processValues(
            FixedKeyProcessorSupplier<? super K, ? super V, ? extends VOut> processorSupplier,
            Named named,
            String... stateStoreNames) {
        return new DslStream<>(processor(
                        "KSTREAM-PROCESSVALUES",
                        named,
                        Processors.ofFixedKey(processorSupplier),
                        processorSupplier,
                        stateStoreNames)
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

    private Flow processor(
            String prefix,
            Named named,
            Operator<?, ?, ?, ?> operator,
            ConnectedStoreProvider provider,
            String... stores) {
        Graph graph = flow.graph();
        String name = requireNonNullElseGet(Options.nameOf(named), () -> graph.nextName(prefix));
        graph.link(blueprint -> blueprint.connectProvided(name, provider));
        graph.connect(name, List.of(stores));
        return flow.then(name, operator);
    }

    private <T extends @Nullable Object, R extends @Nullable Object> KStream<K, R> joinTable(
            KTable<K, T> table,
            ValueJoinerWithKey<? super K, ? super V, ? super T, ? extends R> joiner,
            Joined<K, V, T> joined,
            boolean left) {
        requireNonNull(joiner, "joiner");
        DslTable<K, T> other = (DslTable<K, T>) requireNonNull(table, "table");
        Options.OfJoined<K, V, T> options = new Options.OfJoined<>(joined);
        Graph graph = flow.graph();
        Flow input = keyedForJoin(options.name(), options.streamSerdes());
        Set<String> sources = input.sourcesWith(other.flow());
        Lookup<K, T> lookup = other.lookup();
        String name = graph.name(left ? "KSTREAM-LEFTJOIN" : "KSTREAM-JOIN", options.name());
        input.then(name, Tables.<K, V, T, R>join(lookup, joiner, left));
        graph.connect(name, lookup.stores());
        graph.link(blueprint -> blueprint.copartition(sources));
        if (left) {
            graph.keepNullKeysAbove(name);
        }
        return new DslStream<>(
                new Flow(graph, name, options.streamSerdes().or(input.serdes()).keyOnly(), sources, false));
    }

    private Flow keyedForJoin(@Nullable String name, SerdePair given) {
        if (!flow.rekeyed()) {
            return flow;
        }
        Repartition repartition = Repartition.named(requireNonNullElse(name, flow.node()), flow.graph());
        if (name != null || forJoins == null) {
            forJoins = repartition.apply(flow, given, flow.serdes());
        }
        return forJoins.with(given.orTopic(Set.of(repartition.topic())).or(flow.serdes()));
    }
}
