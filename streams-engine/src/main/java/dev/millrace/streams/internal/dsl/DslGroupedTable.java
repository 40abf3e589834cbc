package dev.millrace.streams.internal.dsl;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.internal.format.Regrouping;
import dev.millrace.streams.internal.operator.Aggregations;
import dev.millrace.streams.internal.operator.Fold;
import dev.millrace.streams.internal.operator.TableOptions;
import dev.millrace.streams.internal.plan.SerdePair;
import dev.millrace.streams.kstream.Aggregator;
import dev.millrace.streams.kstream.Initializer;
import dev.millrace.streams.kstream.KGroupedTable;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Named;
import dev.millrace.streams.kstream.Reducer;
import dev.millrace.streams.state.KeyValueStore;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** The aggregations of a table's rows by a new key, which always takes them through a topic. */
final class DslGroupedTable<K extends @Nullable Object, V extends @Nullable Object> implements KGroupedTable<K, V> {
    private static final String AGGREGATE = "KTABLE-AGGREGATE";

    private final Flow flow;
    private final @Nullable String name;

    /** The trip that a named grouping's aggregations share. */
    private @Nullable Flow repartitioned;

    DslGroupedTable(Flow flow, @Nullable String name) {
        this.flow = flow;
        this.name = name;
    }

    @Override
    public KTable<K, Long> count(Named named, Materialized<K, Long, KeyValueStore<Bytes, byte[]>> materialized) {
        return table(
                AGGREGATE,
                Grouping.Kind.count(),
                (key, value, count) -> requireNonNull(count) - 1,
                named,
                materialized);
    }

    @Override
    public KTable<K, V> reduce(
            Reducer<V> adder,
            Reducer<V> subtractor,
            Named named,
            Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized) {
        return table("KTABLE-REDUCE", Grouping.Kind.reduce(adder), Fold.reducing(subtractor), named, materialized);
    }

    @Override
    public <VR extends @Nullable Object> KTable<K, VR> aggregate(
            Initializer<VR> initializer,
            Aggregator<? super K, ? super V, VR> adder,
            Aggregator<? super K, ? super V, VR> subtractor,
            Named named,
            Materialized<K, VR, KeyValueStore<Bytes, byte[]>> materialized) {
        return table(
                AGGREGATE,
                Grouping.Kind.<K, V, VR>aggregate(initializer, adder),
                Fold.<K, V, VR>aggregating(initializer, subtractor),
                named,
                materialized);
    }

    private <A> KTable<K, A> table(
            String prefix,
            Grouping.Kind<K, V, A> adder,
            Fold<K, V, A> subtractor,
            Named named,
            Materialized<K, A, ?> materialized) {
        Graph graph = flow.graph();
        String given = Options.nameOf(named);
        StoreOptions<K, A, ?> store = new StoreOptions<>(materialized);
        String storeName = store.name(AGGREGATE, graph);
        graph.roles().table(storeName, adder.name() + " of a table");
        String sink = graph.name("KSTREAM-SINK", given, "-sink");
        String source = graph.name("KSTREAM-SOURCE", given, "-source");
        String node = graph.name(prefix, given);
        String topic = requireNonNullElse(name, storeName) + "-repartition";
        SerdePair own = store.serdes().orStore(storeName);
        SerdePair rows = flow.serdes().orTopic(Set.of(topic)).or(own.keyOnly().belowDefault());
        if (name == null || repartitioned == null) {
            graph.roles().grouping(topic, "regrouping of a table", name == null ? storeName : null);
            repartitioned = graph.through(
                    topic,
                    sink,
                    source,
                    List.of(flow.node()),
                    new SerdePair(rows.key(), rows.value().inside(Regrouping::around)),
                    null,
                    OptionalInt.empty());
        }
        SerdePair serdes = own.or(adder.resultSerdes(rows));
        TableOptions options = Shape.NO_WINDOWS.addStore(graph, store, storeName, serdes);
        return Shape.NO_WINDOWS.table(
                repartitioned
                        .then(node, Aggregations.ofChanges(adder.fold(), subtractor, options))
                        .using(Set.of(storeName)),
                serdes,
                options,
                store);
    }
}
