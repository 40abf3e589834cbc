package dev.millrace.streams.internal.dsl;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.internal.operator.Fold;
import dev.millrace.streams.internal.operator.TableOptions;
import dev.millrace.streams.internal.plan.SerdeChoice;
import dev.millrace.streams.internal.plan.SerdePair;
import dev.millrace.streams.kstream.Aggregator;
import dev.millrace.streams.kstream.Initializer;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Named;
import dev.millrace.streams.kstream.Reducer;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.serialization.Serdes;
import org.jspecify.annotations.Nullable;

/** A stream on its way to aggregations, which brings equal keys together if they may be apart. */
final class Grouping {
    private final Flow flow;
    private final @Nullable String name;
    private final SerdePair given;

    /** The repartition that a named grouping's aggregations share. */
    private @Nullable Flow repartitioned;

    /** What an aggregation does to records, and the serde of its results that follows from that. */
    record Kind<K, V, A>(String name, String prefix, Fold<K, V, A> fold, UnaryOperator<SerdeChoice> resultSerde) {
        static <K, V> Kind<K, V, Long> count() {
            return new Kind<>("count", "KSTREAM-AGGREGATE", Fold.counting(), values -> SerdeChoice.of(Serdes.Long()));
        }

        static <K, V> Kind<K, V, V> reduce(Reducer<V> reducer) {
            return new Kind<>("reduce", "KSTREAM-REDUCE", Fold.reducing(reducer), values -> values);
        }

        static <K, V, A> Kind<K, V, A> aggregate(
                Initializer<A> initializer, Aggregator<? super K, ? super V, A> aggregator) {
            return new Kind<>(
                    "aggregate",
                    "KSTREAM-AGGREGATE",
                    Fold.<K, V, A>aggregating(initializer, aggregator),
                    values -> SerdeChoice.NONE);
        }

        SerdePair resultSerdes(SerdePair input) {
            return new SerdePair(input.key(), resultSerde.apply(input.value()));
        }
    }

    Grouping(Flow flow, @Nullable String name, SerdePair given) {
        this.flow = flow;
        this.name = name;
        this.given = given;
    }

    Graph graph() {
        return flow.graph();
    }

    /** Adds an aggregation's node and store. */
    <K, A> KTable<K, A> aggregate(Shape shape, Kind<?, ?, ?> kind, Named named, Materialized<?, ?, ?> materialized) {
        Graph graph = flow.graph();
        StoreOptions<?, ?, ?> store = new StoreOptions<>(materialized);
        String storeName = store.name(kind.prefix(), graph);
        graph.roles().table(storeName, kind.name() + shape.label());
        String node = graph.name(kind.prefix(), Options.nameOf(named));
        SerdePair own = store.serdes().orStore(storeName);
        Flow input = keyed(storeName, own);
        SerdePair serdes = own.or(kind.resultSerdes(input.serdes()));
        TableOptions options = shape.addStore(graph, store, storeName, serdes);
        return shape.table(
                input.then(node, shape.operator().apply(kind.fold(), options)).using(Set.of(storeName)),
                serdes,
                options,
                store);
    }

    /** The records, each key's in one task. */
    Flow keyed(String storeName, SerdePair ofStore) {
        if (!flow.rekeyed()) {
            return flow.with(given.or(flow.serdes()));
        }
        Repartition repartition = Repartition.named(requireNonNullElse(name, storeName), flow.graph());
        if (name == null || repartitioned == null) {
            flow.graph().roles().grouping(repartition.topic(), "repartition", name == null ? storeName : null);
            repartitioned = repartition.apply(
                    flow, given, flow.serdes().or(ofStore.keyOnly().belowDefault()));
        }
        return repartitioned;
    }
}
