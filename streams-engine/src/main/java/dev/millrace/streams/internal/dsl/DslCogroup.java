package dev.millrace.streams.internal.dsl;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.operator.Fold;
import dev.millrace.streams.internal.operator.Stateless;
import dev.millrace.streams.internal.operator.TableOptions;
import dev.millrace.streams.internal.plan.SerdePair;
import dev.millrace.streams.kstream.Aggregator;
import dev.millrace.streams.kstream.CogroupedKStream;
import dev.millrace.streams.kstream.Initializer;
import dev.millrace.streams.kstream.KGroupedStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Named;
import dev.millrace.streams.kstream.SessionWindowedCogroupedKStream;
import dev.millrace.streams.kstream.SessionWindows;
import dev.millrace.streams.kstream.SlidingWindows;
import dev.millrace.streams.kstream.TimeWindowedCogroupedKStream;
import dev.millrace.streams.kstream.Window;
import dev.millrace.streams.kstream.Windows;
import dev.millrace.streams.state.KeyValueStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** Several streams on their way to one aggregate. Each has a node of its own, and all share the store. */
final class DslCogroup<K extends @Nullable Object, A extends @Nullable Object> implements CogroupedKStream<K, A> {
    private final Map<Grouping, Function<Initializer<A>, Fold<?, ?, ?>>> inputs = new LinkedHashMap<>();

    @Override
    public <V extends @Nullable Object> CogroupedKStream<K, A> cogroup(
            KGroupedStream<K, V> groupedStream, Aggregator<? super K, ? super V, A> aggregator) {
        requireNonNull(aggregator, "aggregator");
        inputs.put(
                ((DslGroups<K, V>) requireNonNull(groupedStream, "groupedStream")).grouping(),
                initializer -> Fold.<K, V, A>aggregating(initializer, aggregator));
        return this;
    }

    @Override
    public KTable<K, A> aggregate(
            Initializer<A> initializer, Named named, Materialized<K, A, KeyValueStore<Bytes, byte[]>> materialized) {
        return aggregate(Shape.NO_WINDOWS, initializer, named, materialized);
    }

    @Override
    public <W extends Window> TimeWindowedCogroupedKStream<K, A> windowedBy(Windows<W> windows) {
        return windowed(Shape.of(windows));
    }

    @Override
    public TimeWindowedCogroupedKStream<K, A> windowedBy(SlidingWindows windows) {
        return windowed(Shape.of(windows));
    }

    @Override
    public SessionWindowedCogroupedKStream<K, A> windowedBy(SessionWindows windows) {
        requireNonNull(windows, "windows");
        return (initializer, merger, named, materialized) ->
                aggregate(Shape.<K, A>of(windows, initializer, merger), DslSessions.nothing(), named, materialized);
    }

    private TimeWindowedCogroupedKStream<K, A> windowed(Shape shape) {
        return (initializer, named, materialized) -> aggregate(shape, initializer, named, materialized);
    }

    private <R> KTable<R, A> aggregate(
            Shape shape, Initializer<A> initializer, Named named, Materialized<K, A, ?> materialized) {
        Graph graph = inputs.keySet().iterator().next().graph();
        String name = Options.nameOf(named);
        StoreOptions<K, A, ?> store = new StoreOptions<>(materialized);
        String storeName = store.name("COGROUPKSTREAM-AGGREGATE", graph);
        graph.roles().table(storeName, "cogroup" + shape.label());
        SerdePair own = store.serdes().orStore(storeName);
        List<Flow> keyed = inputs.keySet().stream()
                .map(grouping -> grouping.keyed(storeName, own))
                .toList();
        SerdePair serdes = own.or(keyed.get(0).serdes().keyOnly().belowDefault());
        TableOptions options = shape.addStore(graph, store, storeName, serdes);
        List<String> nodes = new ArrayList<>();
        Set<String> sources = new LinkedHashSet<>();
        for (Function<Initializer<A>, Fold<?, ?, ?>> fold : inputs.values()) {
            Flow input = keyed.get(nodes.size());
            String node = graph.name("COGROUPKSTREAM-AGGREGATE", name, "-cogroup-agg-" + nodes.size());
            input.then(node, shape.operator().apply(fold.apply(initializer), options))
                    .using(Set.of(storeName));
            nodes.add(node);
            sources.addAll(keyed.get(0).sourcesWith(input));
        }
        String merge = graph.name("COGROUPKSTREAM-MERGE", name, "-cogroup-merge");
        graph.addProcessor(merge, nodes, Stateless.passThrough());
        graph.copartition(sources);
        return shape.table(new Flow(graph, merge, serdes, sources, false), serdes, options, store);
    }
}
