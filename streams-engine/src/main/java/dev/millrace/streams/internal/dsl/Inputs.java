package dev.millrace.streams.internal.dsl;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.errors.TopologyException;
import dev.millrace.streams.internal.operator.Operator;
import dev.millrace.streams.internal.operator.Processors;
import dev.millrace.streams.internal.operator.Stateless;
import dev.millrace.streams.internal.operator.TableOptions;
import dev.millrace.streams.internal.operator.Tables;
import dev.millrace.streams.internal.plan.Draft;
import dev.millrace.streams.internal.plan.SerdePair;
import dev.millrace.streams.internal.plan.StoreDraft;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.GlobalKTable;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.processor.api.ProcessorSupplier;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.StoreBuilder;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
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
    private final Map<Object, Draft.Source> sources = new HashMap<>();

    private final Set<Draft.Source> ofTables = new HashSet<>();

    public Inputs(Graph graph) {
        this.graph = graph;
    }

    /** A second stream of the same topics shares the first one's source. */
    public <K extends @Nullable Object, V extends @Nullable Object> KStream<K, V> stream(
            Collection<String> topics, @Nullable Pattern pattern, Consumed<K, V> consumed) {
        Options.OfConsumed<K, V> options = new Options.OfConsumed<>(requireNonNull(consumed, "consumed"));
        Set<String> names = new LinkedHashSet<>(List.copyOf(topics));
        return new DslStream<>(read(
                options.source(
                        graph.name("KSTREAM-SOURCE", options.name()),
                        names,
                        pattern,
                        options.serdes().orTopic(names)),
                false));
    }

    /** Without {@code consumed}, the topic is read with the store's serdes. */
    public <K extends @Nullable Object, V extends @Nullable Object> KTable<K, V> table(
            String topic,
            @Nullable Consumed<K, V> consumed,
            Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized) {
        Stored table = stored(topic, consumed, materialized);
        graph.offer(
                Optimization.REUSE_KTABLE_SOURCE_TOPICS,
                () -> graph.link(blueprint -> blueprint.restoreFrom(table.storeName, topic)));
        return DslTable.fromUpdates(
                read(table.source, true), table.node, table.store, table.storeName, table.serdes, table.serdes);
    }

    /** As {@link #table}. */
    public <K extends @Nullable Object, V extends @Nullable Object> GlobalKTable<K, V> globalTable(
            String topic,
            @Nullable Consumed<K, V> consumed,
            Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized) {
        Stored table = stored(topic, consumed, materialized);
        if (table.store.historyMs() >= 0) {
            throw new TopologyException(
                    "The global table of \"%s\" has a versioned store, but it follows its topic with no regard to time. Give it a plain one."
                            .formatted(topic));
        }
        TableOptions options = new TableOptions();
        options.store = table.storeName;

        addGlobal(
                table.source,
                table.node,
                Tables.fromStream(options),
                table.store.keyValueStore(table.storeName, table.serdes));
        return new DslGlobalTable<>(table.storeName, table.store.givenName());
    }

    public <K, V> void globalStore(
            StoreBuilder<?> store, String topic, Consumed<K, V> consumed, ProcessorSupplier<K, V, Void, Void> updater) {
        Options.OfConsumed<K, V> options = new Options.OfConsumed<>(requireNonNull(consumed, "consumed"));
        Set<String> topics = Set.of(requireNonNull(topic, "topic"));
        Draft.Source source = options.source(
                graph.name("KSTREAM-SOURCE", options.name(), "-source"),
                topics,
                null,
                options.serdes().orTopic(topics));
        addGlobal(source, graph.name("KTABLE-SOURCE", options.name()), Processors.of(updater), StoreDraft.of(store));
    }

    /** The parts of a topic that is read into a store. */
    private record Stored(
            Draft.Source source, String node, StoreOptions<?, ?, ?> store, String storeName, SerdePair serdes) {}

    private <K, V> Stored stored(String topic, @Nullable Consumed<K, V> consumed, Materialized<K, V, ?> materialized) {
        StoreOptions<K, V, ?> store = new StoreOptions<>(materialized);
        Options.OfConsumed<K, V> options =
                new Options.OfConsumed<>(consumed == null ? Consumed.<K, V>as(null) : consumed);
        String storeName = store.name(requireNonNull(topic, "topic"), graph);
        graph.roles().table(storeName, "table");
        SerdePair given = consumed == null ? store.serdes() : options.serdes();
        SerdePair read = given.orTopic(Set.of(topic)).or(store.serdes().belowDefault());
        Draft.Source source =
                options.source(graph.name("KSTREAM-SOURCE", options.name(), "-source"), Set.of(topic), null, read);
        return new Stored(
                source,
                graph.name("KTABLE-SOURCE", options.name()),
                store,
                storeName,
                given.orStore(storeName).or(read));
    }

    private void addGlobal(Draft.Source source, String node, Operator<?, ?, ?, ?> updater, StoreDraft store) {
        graph.add(source);
        graph.add(store);
        graph.addProcessor(node, List.of(source.name()), updater);
        graph.connect(node, Set.of(store.name()));
        graph.link(blueprint -> blueprint.makeGlobal(store.name(), node));
    }

    /** A topic has one source. Where a table is among its readers, each later one decodes the record for itself. */
    private Flow read(Draft.Source source, boolean asTable) {
        Pattern pattern = source.pattern();
        Draft.Source first = sources.putIfAbsent(pattern == null ? source.topics() : pattern.pattern(), source);
        String node = requireNonNullElse(first, source).name();
        Flow flow = new Flow(graph, node, source.serdes(), Set.of(node), false);
        if (first == null) {
            graph.add(source);
            if (asTable) {
                ofTables.add(source);
            }
            return flow;
        }
        if (!Objects.equals(first.reset(), source.reset()) || !Objects.equals(first.extractor(), source.extractor())) {
            throw new TopologyException(
                    "%s and %s read the same topics with different reset policies or timestamp extractors. Give both the same."
                            .formatted(first.origin(), source.origin()));
        }
        if (!asTable && !ofTables.contains(first)) {
            return flow;
        }
        String topic = source.topics().iterator().next();
        return flow.then(
                source.name(),
                Stateless.reread(
                        graph.inTopic(topic, "", source.serdes(), true, "Consumed"),
                        graph.inTopic(topic, "", source.serdes(), false, "Consumed")));
    }
}
