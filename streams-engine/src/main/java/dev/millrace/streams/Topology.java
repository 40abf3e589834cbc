package dev.millrace.streams;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.errors.TopologyException;
import dev.millrace.streams.internal.core.Origin;
import dev.millrace.streams.internal.operator.Processors;
import dev.millrace.streams.internal.plan.Blueprint;
import dev.millrace.streams.internal.plan.Description;
import dev.millrace.streams.internal.plan.Draft;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.plan.Planner;
import dev.millrace.streams.internal.plan.SerdeChoice;
import dev.millrace.streams.internal.plan.SerdePair;
import dev.millrace.streams.internal.plan.StoreDraft;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.StreamPartitioner;
import dev.millrace.streams.processor.TimestampExtractor;
import dev.millrace.streams.processor.TopicNameExtractor;
import dev.millrace.streams.processor.api.ProcessorSupplier;
import dev.millrace.streams.state.StoreBuilder;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * A graph of sources, processors and sinks, and the stores that the processors use. Add a node after its parents.
 *
 * <pre>{@code
 * Topology topology = new Topology()
 *         .addSource("payments", "payments")
 *         .addProcessor("dedupe", Dedupe::new, "payments")
 *         .addStateStore(seen, "dedupe")
 *         .addSink("unique", "unique-payments", "dedupe");
 * }</pre>
 *
 * <p>Whatever is null or left out falls back to the settings. An addition that would make the graph invalid throws
 * {@link TopologyException}.
 */
public class Topology {
    final Blueprint blueprint;

    /** An empty topology. */
    public Topology() {
        this.blueprint = new Blueprint(null);
    }

    /** An empty topology that is built under these settings. */
    public Topology(TopologyConfig topologyConfigs) {
        this.blueprint = new Blueprint(topologyConfigs.applicationConfigs);
    }

    /** Adds a source of these topics. */
    public synchronized Topology addSource(String name, String... topics) {
        return source(name, List.of(topics), null, null, null, null, null);
    }

    /** Adds a source of the topics that match. */
    public synchronized Topology addSource(String name, Pattern topicPattern) {
        return source(name, List.of(), requireNonNull(topicPattern, "topicPattern"), null, null, null, null);
    }

    /** Adds a source of these topics, with a reset policy. */
    public synchronized Topology addSource(@Nullable AutoOffsetReset offsetReset, String name, String... topics) {
        return source(name, List.of(topics), null, offsetReset, null, null, null);
    }

    /** Adds a source of the topics that match, with a reset policy. */
    public synchronized Topology addSource(@Nullable AutoOffsetReset offsetReset, String name, Pattern topicPattern) {
        return source(name, List.of(), requireNonNull(topicPattern, "topicPattern"), offsetReset, null, null, null);
    }

    /** Adds a source of these topics, with its own event time. */
    public synchronized Topology addSource(
            @Nullable TimestampExtractor timestampExtractor, String name, String... topics) {
        return source(name, List.of(topics), null, null, timestampExtractor, null, null);
    }

    /** Adds a source of the topics that match, with its own event time. */
    public synchronized Topology addSource(
            @Nullable TimestampExtractor timestampExtractor, String name, Pattern topicPattern) {
        return source(
                name, List.of(), requireNonNull(topicPattern, "topicPattern"), null, timestampExtractor, null, null);
    }

    /** Adds a source of these topics, with a reset policy and its own event time. */
    public synchronized Topology addSource(
            @Nullable AutoOffsetReset offsetReset,
            @Nullable TimestampExtractor timestampExtractor,
            String name,
            String... topics) {
        return source(name, List.of(topics), null, offsetReset, timestampExtractor, null, null);
    }

    /** Adds a source of the topics that match, with a reset policy and its own event time. */
    public synchronized Topology addSource(
            @Nullable AutoOffsetReset offsetReset,
            @Nullable TimestampExtractor timestampExtractor,
            String name,
            Pattern topicPattern) {
        return source(
                name,
                List.of(),
                requireNonNull(topicPattern, "topicPattern"),
                offsetReset,
                timestampExtractor,
                null,
                null);
    }

    /** Adds a source of these topics, with deserializers. */
    public synchronized <K, V> Topology addSource(
            String name,
            @Nullable Deserializer<K> keyDeserializer,
            @Nullable Deserializer<V> valueDeserializer,
            String... topics) {
        return source(name, List.of(topics), null, null, null, keyDeserializer, valueDeserializer);
    }

    /** Adds a source of the topics that match, with deserializers. */
    public synchronized <K, V> Topology addSource(
            String name,
            @Nullable Deserializer<K> keyDeserializer,
            @Nullable Deserializer<V> valueDeserializer,
            Pattern topicPattern) {
        return source(
                name,
                List.of(),
                requireNonNull(topicPattern, "topicPattern"),
                null,
                null,
                keyDeserializer,
                valueDeserializer);
    }

    /** Adds a source of these topics, with a reset policy and deserializers. */
    public synchronized <K, V> Topology addSource(
            @Nullable AutoOffsetReset offsetReset,
            String name,
            @Nullable Deserializer<K> keyDeserializer,
            @Nullable Deserializer<V> valueDeserializer,
            String... topics) {
        return source(name, List.of(topics), null, offsetReset, null, keyDeserializer, valueDeserializer);
    }

    /** Adds a source of the topics that match, with a reset policy and deserializers. */
    public synchronized <K, V> Topology addSource(
            @Nullable AutoOffsetReset offsetReset,
            String name,
            @Nullable Deserializer<K> keyDeserializer,
            @Nullable Deserializer<V> valueDeserializer,
            Pattern topicPattern) {
        return source(
                name,
                List.of(),
                requireNonNull(topicPattern, "topicPattern"),
                offsetReset,
                null,
                keyDeserializer,
                valueDeserializer);
    }

    /** Adds a source of these topics, with every option. */
    public synchronized <K, V> Topology addSource(
            @Nullable AutoOffsetReset offsetReset,
            String name,
            @Nullable TimestampExtractor timestampExtractor,
            @Nullable Deserializer<K> keyDeserializer,
            @Nullable Deserializer<V> valueDeserializer,
            String... topics) {
        return source(name, List.of(topics), null, offsetReset, timestampExtractor, keyDeserializer, valueDeserializer);
    }

    /** Adds a source of the topics that match, with every option. */
    public synchronized <K, V> Topology addSource(
            @Nullable AutoOffsetReset offsetReset,
            String name,
            @Nullable TimestampExtractor timestampExtractor,
            @Nullable Deserializer<K> keyDeserializer,
            @Nullable Deserializer<V> valueDeserializer,
            Pattern topicPattern) {
        return source(
                name,
                List.of(),
                requireNonNull(topicPattern, "topicPattern"),
                offsetReset,
                timestampExtractor,
                keyDeserializer,
                valueDeserializer);
    }

    /** Adds a sink that writes to a topic. */
    public synchronized Topology addSink(String name, String topic, String... parentNames) {
        return sink(name, requireNonNull(topic, "topic"), null, null, null, null, parentNames);
    }

    /** Adds a sink that writes to a topic, with a partitioner. */
    public synchronized <K, V> Topology addSink(
            String name,
            String topic,
            @Nullable StreamPartitioner<? super K, ? super V> partitioner,
            String... parentNames) {
        return sink(name, requireNonNull(topic, "topic"), null, null, null, partitioner, parentNames);
    }

    /** Adds a sink that writes to a topic, with serializers. */
    public synchronized <K, V> Topology addSink(
            String name,
            String topic,
            @Nullable Serializer<K> keySerializer,
            @Nullable Serializer<V> valueSerializer,
            String... parentNames) {
        return sink(name, requireNonNull(topic, "topic"), null, keySerializer, valueSerializer, null, parentNames);
    }

    /** Adds a sink that writes to a topic, with serializers and a partitioner. */
    public synchronized <K, V> Topology addSink(
            String name,
            String topic,
            @Nullable Serializer<K> keySerializer,
            @Nullable Serializer<V> valueSerializer,
            @Nullable StreamPartitioner<? super K, ? super V> partitioner,
            String... parentNames) {
        return sink(
                name, requireNonNull(topic, "topic"), null, keySerializer, valueSerializer, partitioner, parentNames);
    }

    /** Adds a sink that writes to the topic that the extractor names. */
    public synchronized <K, V> Topology addSink(
            String name, TopicNameExtractor<? super K, ? super V> topicExtractor, String... parentNames) {
        return sink(name, null, requireNonNull(topicExtractor, "topicExtractor"), null, null, null, parentNames);
    }

    /** Adds a sink that writes to the topic that the extractor names, with a partitioner. */
    public synchronized <K, V> Topology addSink(
            String name,
            TopicNameExtractor<? super K, ? super V> topicExtractor,
            @Nullable StreamPartitioner<? super K, ? super V> partitioner,
            String... parentNames) {
        return sink(name, null, requireNonNull(topicExtractor, "topicExtractor"), null, null, partitioner, parentNames);
    }

    /** Adds a sink that writes to the topic that the extractor names, with serializers. */
    public synchronized <K, V> Topology addSink(
            String name,
            TopicNameExtractor<? super K, ? super V> topicExtractor,
            @Nullable Serializer<K> keySerializer,
            @Nullable Serializer<V> valueSerializer,
            String... parentNames) {
        return sink(
                name,
                null,
                requireNonNull(topicExtractor, "topicExtractor"),
                keySerializer,
                valueSerializer,
                null,
                parentNames);
    }

    /** Adds a sink that writes to the topic that the extractor names, with serializers and a partitioner. */
    public synchronized <K, V> Topology addSink(
            String name,
            TopicNameExtractor<? super K, ? super V> topicExtractor,
            @Nullable Serializer<K> keySerializer,
            @Nullable Serializer<V> valueSerializer,
            @Nullable StreamPartitioner<? super K, ? super V> partitioner,
            String... parentNames) {
        return sink(
                name,
                null,
                requireNonNull(topicExtractor, "topicExtractor"),
                keySerializer,
                valueSerializer,
                partitioner,
                parentNames);
    }

    /** Adds a processor, and the stores that its supplier provides. The supplier makes a new one for each task. */
    public synchronized <
                    KIn extends @Nullable Object,
                    VIn extends @Nullable Object,
                    KOut extends @Nullable Object,
                    VOut extends @Nullable Object>
            Topology addProcessor(
                    String name, ProcessorSupplier<KIn, VIn, KOut, VOut> supplier, String... parentNames) {
        blueprint.add(new Draft.Processor(name, Origin.ofCaller(), List.of(parentNames), Processors.of(supplier)));

        return this;
    }

    /** Adds a store, and connects it to these processors. One that no processor is connected to is never made. */
    public synchronized <S extends StateStore> Topology addStateStore(
            StoreBuilder<S> storeBuilder, String... processorNames) {
        blueprint.add(StoreDraft.of(storeBuilder));
        List.of(processorNames).forEach(processor -> blueprint.connect(processor, storeBuilder.name()));
        return this;
    }

    /** Adds a read-only store whose topic is read with the default timestamp extractor. */
    public synchronized <K, V, S extends StateStore> Topology addReadOnlyStateStore(
            StoreBuilder<S> storeBuilder,
            String sourceName,
            @Nullable Deserializer<K> keyDeserializer,
            @Nullable Deserializer<V> valueDeserializer,
            String topic,
            String processorName,
            ProcessorSupplier<K, V, Void, Void> stateUpdateSupplier) {
        return addReadOnlyStateStore(
                storeBuilder,
                sourceName,
                null,
                keyDeserializer,
                valueDeserializer,
                topic,
                processorName,
                stateUpdateSupplier);
    }

    /**
     * Adds a store that mirrors a topic, with the source and the processor that fill it. It has no changelog: a restore
     * copies the topic's bytes, so the processor must store each record as it is.
     */
    public synchronized <K, V, S extends StateStore> Topology addReadOnlyStateStore(
            StoreBuilder<S> storeBuilder,
            String sourceName,
            @Nullable TimestampExtractor timestampExtractor,
            @Nullable Deserializer<K> keyDeserializer,
            @Nullable Deserializer<V> valueDeserializer,
            String topic,
            String processorName,
            ProcessorSupplier<K, V, Void, Void> stateUpdateSupplier) {
        addSource(null, sourceName, timestampExtractor, keyDeserializer, valueDeserializer, topic)
                .addProcessor(processorName, stateUpdateSupplier, sourceName)
                .addStateStore(storeBuilder, processorName);
        blueprint.restoreFrom(storeBuilder.name(), topic);
        return this;
    }

    /** Adds a global store whose topic is read with the default timestamp extractor. */
    public synchronized <K, V, S extends StateStore> Topology addGlobalStore(
            StoreBuilder<S> storeBuilder,
            String sourceName,
            @Nullable Deserializer<K> keyDeserializer,
            @Nullable Deserializer<V> valueDeserializer,
            String topic,
            String processorName,
            ProcessorSupplier<K, V, Void, Void> stateUpdateSupplier) {
        return addGlobalStore(
                storeBuilder,
                sourceName,
                null,
                keyDeserializer,
                valueDeserializer,
                topic,
                processorName,
                stateUpdateSupplier);
    }

    /**
     * Adds a store that each instance fills from all partitions of a topic, with the source and the processor that do so.
     * Every processor may read it without being connected.
     */
    public synchronized <K, V, S extends StateStore> Topology addGlobalStore(
            StoreBuilder<S> storeBuilder,
            String sourceName,
            @Nullable TimestampExtractor timestampExtractor,
            @Nullable Deserializer<K> keyDeserializer,
            @Nullable Deserializer<V> valueDeserializer,
            String topic,
            String processorName,
            ProcessorSupplier<K, V, Void, Void> stateUpdateSupplier) {
        addSource(null, sourceName, timestampExtractor, keyDeserializer, valueDeserializer, topic)
                .addProcessor(processorName, stateUpdateSupplier, sourceName)
                .addStateStore(storeBuilder, processorName);
        blueprint.makeGlobal(storeBuilder.name(), processorName);
        return this;
    }

    /** Lets a processor use stores that have been added. All processors of one store run in one task. */
    public synchronized Topology connectProcessorAndStateStores(String processorName, String... stateStoreNames) {
        if (stateStoreNames.length == 0) {
            throw new TopologyException("No store was named for \"%s\". Name at least one.".formatted(processorName));
        }
        List.of(stateStoreNames).forEach(store -> blueprint.connect(processorName, store));
        return this;
    }

    /** The graph as it is now, by sub-topology. */
    public synchronized TopologyDescription describe() {
        return new Description(blueprint);
    }

    synchronized Plan plan(StreamsConfig config) {
        return Planner.plan(blueprint, config);
    }

    private Topology source(
            String name,
            List<String> topics,
            @Nullable Pattern pattern,
            @Nullable AutoOffsetReset reset,
            @Nullable TimestampExtractor extractor,
            @Nullable Deserializer<?> keys,
            @Nullable Deserializer<?> values) {
        SerdePair serdes = new SerdePair(SerdeChoice.reading(keys), SerdeChoice.reading(values)).orTopic(topics);
        blueprint.add(new Draft.Source(
                name, Origin.ofCaller(), new LinkedHashSet<>(topics), pattern, serdes, extractor, reset));
        return this;
    }

    private Topology sink(
            String name,
            @Nullable String topic,
            @Nullable TopicNameExtractor<?, ?> extractor,
            @Nullable Serializer<?> keys,
            @Nullable Serializer<?> values,
            @Nullable StreamPartitioner<?, ?> partitioner,
            String... parents) {
        SerdePair serdes = new SerdePair(SerdeChoice.writing(keys), SerdeChoice.writing(values))
                .orTopic(topic == null ? List.of() : List.of(topic));
        blueprint.add(new Draft.Sink(
                name, Origin.ofCaller(), List.of(parents), topic, extractor, serdes, partitioner, false));
        return this;
    }
}
