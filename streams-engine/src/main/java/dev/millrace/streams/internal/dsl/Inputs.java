package dev.millrace.streams.internal.dsl;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.errors.TopologyException;
import dev.millrace.streams.internal.plan.Draft;
import dev.millrace.streams.internal.plan.SerdePair;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.state.KeyValueStore;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** Begins streams and tables at their topics. */
public final class Inputs {
    private final Graph graph;

    /** By their topics or their pattern's text. */
    private final Map<Object, Draft.Source> streams = new HashMap<>();

    public Inputs(Graph graph) {
        this.graph = graph;
    }

    /** A second stream of the same topics shares the first one's source. */
    public <K extends @Nullable Object, V extends @Nullable Object> KStream<K, V> stream(
            Collection<String> topics, @Nullable Pattern pattern, Consumed<K, V> consumed) {
        Options.OfConsumed<K, V> options = new Options.OfConsumed<>(requireNonNull(consumed, "consumed"));
        Set<String> names = new LinkedHashSet<>(List.copyOf(topics));
        Draft.Source source = options.source(
                graph.name("KSTREAM-SOURCE", options.name()),
                names,
                pattern,
                options.serdes().orTopic(names));
        Draft.Source first = streams.putIfAbsent(pattern == null ? names : pattern.pattern(), source);
        if (first == null) {
            graph.add(source);
        } else if (!Objects.equals(first.reset(), source.reset())
                || !Objects.equals(first.extractor(), source.extractor())) {
            throw new TopologyException(
                    "The streams at %s and %s read the same topics with different reset policies or timestamp extractors. Read them once, and use that stream twice."
                            .formatted(first.origin(), source.origin()));
        }
        String node = requireNonNullElse(first, source).name();
        return new DslStream<>(new Flow(graph, node, source.serdes(), Set.of(node), false));
    }

    /** Without {@code consumed}, the topic is read with the store's serdes. */
    public <K extends @Nullable Object, V extends @Nullable Object> KTable<K, V> table(
            String topic,
            @Nullable Consumed<K, V> consumed,
            Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized) {
        StoreOptions<K, V, ?> store = new StoreOptions<>(materialized);
        Options.OfConsumed<K, V> options =
                new Options.OfConsumed<>(consumed == null ? Consumed.<K, V>as(null) : consumed);
        String storeName = store.name(requireNonNull(topic, "topic"), graph);
        String name = options.name();
        String source = graph.name("KSTREAM-SOURCE", name == null ? null : name + "-source");
        SerdePair given = consumed == null ? store.serdes() : options.serdes();
        SerdePair read = given.orTopic(Set.of(topic)).or(store.serdes().belowDefault());
        graph.add(options.source(source, Set.of(topic), null, read));
        return DslTable.fromUpdates(
                new Flow(graph, source, read, Set.of(source), false),
                graph.name("KTABLE-SOURCE", name),
                store,
                storeName,
                given.orStore(storeName).or(read),
                given.orStore(storeName).or(read));
    }
}
