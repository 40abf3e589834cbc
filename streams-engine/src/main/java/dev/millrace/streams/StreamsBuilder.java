package dev.millrace.streams;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.dsl.Graph;
import dev.millrace.streams.internal.dsl.Inputs;
import dev.millrace.streams.internal.dsl.Optimization;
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
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link Topology} from streams and tables.
 *
 * <pre>{@code
 * StreamsBuilder builder = new StreamsBuilder();
 * builder.<String, String>stream("views").groupByKey().count(Materialized.as("counts")).toStream().to("counts");
 * Topology topology = builder.build();
 * }</pre>
 *
 * <p>Nodes, stores and internal topics that have no name get one from the order of the calls, so an edit can rename
 * them. Name the stores of an application whose state must outlive edits.
 */
public class StreamsBuilder {
    /** What {@link #build} returns. */
    protected final Topology topology;

    private final @Nullable StreamsConfig declared;

    private final Graph graph = new Graph();
    private final Inputs inputs = new Inputs(graph);

    /** An empty builder. */
    public StreamsBuilder() {
        this.topology = new Topology();
        this.declared = null;
    }

    /** An empty builder that builds under these settings. */
    public StreamsBuilder(TopologyConfig topologyConfigs) {
        this.topology = newTopology(topologyConfigs);
        this.declared = topologyConfigs.applicationConfigs;
    }

    /** The records of a topic, read with the default serdes. */
    public synchronized <K extends @Nullable Object, V extends @Nullable Object> KStream<K, V> stream(String topic) {
        return stream(List.of(topic));
    }

    /** The records of a topic. */
    public synchronized <K extends @Nullable Object, V extends @Nullable Object> KStream<K, V> stream(
            String topic, Consumed<K, V> consumed) {
        return stream(List.of(topic), consumed);
    }

    /** The records of several topics, read with the default serdes. */
    public synchronized <K extends @Nullable Object, V extends @Nullable Object> KStream<K, V> stream(
            Collection<String> topics) {
        return stream(topics, Consumed.<K, V>as(null));
    }

    /** The records of several topics, which must be partitioned alike if keys matter. */
    public synchronized <K extends @Nullable Object, V extends @Nullable Object> KStream<K, V> stream(
            Collection<String> topics, Consumed<K, V> consumed) {
        return inputs.stream(topics, null, consumed);
    }

    /** The records of every topic that matches, read with the default serdes. */
    public synchronized <K extends @Nullable Object, V extends @Nullable Object> KStream<K, V> stream(
            Pattern topicPattern) {
        return stream(topicPattern, Consumed.<K, V>as(null));
    }

    /** The records of every topic that matches, now or later. */
    public synchronized <K extends @Nullable Object, V extends @Nullable Object> KStream<K, V> stream(
            Pattern topicPattern, Consumed<K, V> consumed) {
        return inputs.stream(List.of(), requireNonNull(topicPattern, "topicPattern"), consumed);
    }

    /** The latest value of each key of a topic, read with the default serdes. */
    public synchronized <K extends @Nullable Object, V extends @Nullable Object> KTable<K, V> table(String topic) {
        return table(topic, Consumed.<K, V>as(null));
    }

    /** The latest value of each key of a topic. It has a store only if a later operation needs one. */
    public synchronized <K extends @Nullable Object, V extends @Nullable Object> KTable<K, V> table(
            String topic, Consumed<K, V> consumed) {
        return table(topic, consumed, Materialized.with(null, null));
    }

    /** The latest value of each key of a topic, which is read with the store's serdes. */
    public synchronized <K extends @Nullable Object, V extends @Nullable Object> KTable<K, V> table(
            String topic, Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized) {
        return inputs.table(topic, null, materialized);
    }

    /** The latest value of each key of a topic, which is stored with the serdes that it is read with. */
    public synchronized <K extends @Nullable Object, V extends @Nullable Object> KTable<K, V> table(
            String topic, Consumed<K, V> consumed, Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized) {
        return inputs.table(topic, requireNonNull(consumed, "consumed"), materialized);
    }

    /** A topic as a global table, read with the default serdes. */
    public synchronized <K extends @Nullable Object, V extends @Nullable Object> GlobalKTable<K, V> globalTable(
            String topic) {
        return globalTable(topic, Consumed.<K, V>as(null));
    }

    /** A topic as a global table. */
    public synchronized <K extends @Nullable Object, V extends @Nullable Object> GlobalKTable<K, V> globalTable(
            String topic, Consumed<K, V> consumed) {
        return globalTable(topic, consumed, Materialized.with(null, null));
    }

    /** A topic as a global table, which is read with the store's serdes. */
    public synchronized <K extends @Nullable Object, V extends @Nullable Object> GlobalKTable<K, V> globalTable(
            String topic, Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized) {
        return inputs.globalTable(topic, null, materialized);
    }

    /** A topic as a global table, which is stored with the serdes that it is read with. */
    public synchronized <K extends @Nullable Object, V extends @Nullable Object> GlobalKTable<K, V> globalTable(
            String topic, Consumed<K, V> consumed, Materialized<K, V, KeyValueStore<Bytes, byte[]>> materialized) {
        return inputs.globalTable(topic, requireNonNull(consumed, "consumed"), materialized);
    }

    /** Adds a store that each instance fills from all partitions of a topic, and that every processor may read. */
    public synchronized <KIn extends @Nullable Object, VIn extends @Nullable Object> StreamsBuilder addGlobalStore(
            StoreBuilder<?> storeBuilder,
            String topic,
            Consumed<KIn, VIn> consumed,
            ProcessorSupplier<KIn, VIn, Void, Void> stateUpdateSupplier) {
        inputs.globalStore(storeBuilder, topic, consumed, stateUpdateSupplier);
        return this;
    }

    /** Adds a store, which processors then connect to by its name. */
    public synchronized StreamsBuilder addStateStore(StoreBuilder<?> builder) {
        graph.add(StoreDraft.of(builder));
        return this;
    }

    /**
     * The topology. A later call adds to the same one.
     *
     * @throws TopologyException if it is invalid
     */
    public synchronized Topology build() {
        return build(null);
    }

    /** As {@link #build()}, with the optimizations that {@code topology.optimization} names in these settings. */
    public synchronized Topology build(@Nullable Properties properties) {
        graph.writeTo(
                topology.blueprint,
                Optimization.parse(
                        properties == null ? null : properties.get(StreamsConfig.TOPOLOGY_OPTIMIZATION_CONFIG)));
        topology.blueprint.checkNames(declared);
        return topology;
    }

    /** Makes the topology of a builder that has settings. */
    protected Topology newTopology(TopologyConfig topologyConfigs) {
        return new Topology(topologyConfigs);
    }
}
