package dev.millrace.streams.internal.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.millrace.streams.AutoOffsetReset;
import dev.millrace.streams.SerdeCatalog;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.errors.TopologyException;
import dev.millrace.streams.internal.core.Codec;
import dev.millrace.streams.internal.operator.Operator;
import dev.millrace.streams.internal.state.StoreDefinition;
import dev.millrace.streams.internal.state.StoreSpec;
import dev.millrace.streams.kstream.SessionWindowedSerializer;
import dev.millrace.streams.kstream.TimeWindowedSerializer;
import dev.millrace.streams.processor.StreamPartitioner;
import dev.millrace.streams.processor.TopicNameExtractor;
import dev.millrace.streams.processor.api.ProcessorWrapper;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/** Turns a blueprint and the settings into a plan. */
public final class Planner {
    private final Blueprint blueprint;
    private final StreamsConfig config;
    private final StreamsConfig storeSettings;
    private final Codecs codecs;

    /** One that the settings name, where the blueprint was begun with none. */
    private final @Nullable ProcessorWrapper wrapper;

    private Planner(Blueprint blueprint, StreamsConfig config) {
        this.blueprint = blueprint;
        this.config = config;
        this.storeSettings = storeSettings(blueprint.declared, config);
        this.codecs = new Codecs(config);
        this.wrapper = blueprint.wrapper == null ? Blueprint.wrapperOf(config) : null;
    }

    public static Plan plan(Blueprint blueprint, StreamsConfig config) {
        return new Planner(blueprint, config).plan();
    }

    private Plan plan() {
        blueprint.checkNames(config);
        List<Subtopology> subtopologies = new ArrayList<>();
        List<Subtopology> globals = new ArrayList<>();
        for (List<Draft> drafts : blueprint.subtopologies()) {
            Subtopology part = new Subtopology(
                    subtopologies.size(),
                    drafts.stream().map(this::node).toList(),
                    drafts.stream()
                            .flatMap(draft -> blueprint.storesOf(draft.name()).stream())
                            .distinct()
                            .map(this::store)
                            .toList(),
                    blueprint.isGlobal(drafts));
            if (part.global()) {
                globals.add(part);
                subtopologies.add(new Subtopology(part.id(), List.of(), List.of(), false));
            } else {
                subtopologies.add(part);
            }
        }
        blueprint.needs.forEach(need -> need.settle(codecs));
        codecs.requireComplete();
        Map<String, RepartitionTopic> repartitions = new LinkedHashMap<>();
        blueprint.internalTopics.forEach((name, topic) -> repartitions.put(
                fullName(name), new RepartitionTopic(fullName(name), name, topic.partitions(), topic.role())));
        return new Plan(
                List.copyOf(subtopologies),
                List.copyOf(globals),
                repartitions,
                blueprint.copartitioned.stream().map(this::topicsOf).toList(),
                deadLetters(subtopologies),
                Map.copyOf(blueprint.storeRoles));
    }

    /** Null unless the error policy may send dead letters. Read again, each would make another, for ever. */
    private @Nullable String deadLetters(List<Subtopology> subtopologies) {
        if (StreamsConfig.ERRORS_STOP.equals(config.getString(StreamsConfig.ERRORS_POLICY_CONFIG))
                && !config.getBoolean(StreamsConfig.ERRORS_DEAD_LETTER_DROPPED_CONFIG)) {
            return null;
        }
        String topic = config.deadLetterTopic();
        for (Subtopology subtopology : subtopologies) {
            Node.Source source = subtopology.sourceOf(topic);
            if (source != null && source.topics().contains(topic)) {
                throw new TopologyException(
                        "%s (%s) reads the dead-letter topic \"%s\", so a record that fails could go round for ever. Name another topic in %s, or read this one in another application."
                                .formatted(
                                        source.name(),
                                        source.origin(),
                                        topic,
                                        StreamsConfig.ERRORS_DEAD_LETTER_QUEUE_TOPIC_NAME_CONFIG));
            }
        }
        return topic;
    }

    @SuppressWarnings("unchecked") // The declarations have checked that each node fits its parents.
    private Node node(Draft draft) {
        List<String> children = blueprint.childrenOf(draft.name());
        if (draft instanceof Draft.Processor processor) {
            return new Node.Processor(
                    draft.name(),
                    draft.origin(),
                    children,
                    (Operator<Object, Object, Object, Object>)
                            (wrapper == null ? processor : processor.inside(wrapper)).operator(),
                    Set.copyOf(blueprint.storesOf(draft.name())));
        }
        if (draft instanceof Draft.Source source) {
            Codecs.Site site = topicSite(
                    source.topics().stream().findFirst().orElse(String.valueOf(source.pattern())),
                    draft,
                    "Consumed or addSource");
            return new Node.Source(
                    draft.name(),
                    draft.origin(),
                    children,
                    topicsOf(Set.of(draft.name())),
                    source.pattern(),
                    codecs.settle(source.serdes(), true, site),
                    codecs.settle(source.serdes(), false, site),
                    requireNonNullElseGet(source.extractor(), config::defaultTimestampExtractor),
                    source.topics().stream().anyMatch(blueprint.internalTopics::containsKey)
                            ? AutoOffsetReset.earliest()
                            : source.reset());
        }
        Draft.Sink sink = (Draft.Sink) draft;
        String topic = sink.topic();
        Codecs.Site site = topicSite(requireNonNullElse(topic, "<topic>"), draft, "Produced or addSink");
        Codec<Object> key = codecs.settle(sink.serdes(), true, site);
        boolean byInnerKey = sink.byInnerKey()
                && sink.partitioner() == null
                && sink.serdes().key().find(config, true) != null;
        return new Node.Sink(
                draft.name(),
                draft.origin(),
                topic == null ? null : fullName(topic),
                (TopicNameExtractor<Object, Object>) sink.extractor(),
                key,
                codecs.settle(sink.serdes(), false, site),
                (StreamPartitioner<Object, Object>) sink.partitioner(),
                byInnerKey ? windowBytesOf(key.serializer()) : 0);
    }

    private StoreSpec store(String name) {
        StoreDraft store = requireNonNull(blueprint.stores.get(name));
        Codecs.Site site =
                new Codecs.Site(SerdeCatalog.Place.STORE, name, store.origin(), "Materialized or the store's builder");
        StoreDefinition<?> definition = store.definition().apply(storeSettings);
        if (blueprint.globalStores.contains(name)) {
            definition.withLoggingDisabled();
        }
        StoreSpec spec = StoreSpec.of(
                definition,
                codecs.settle(store.serdes(), true, site),
                codecs.settle(store.serdes(), false, site),
                config);
        String input = blueprint.mirrors.get(name);
        return input == null ? spec : spec.restoredFrom(input);
    }

    /** The settings that choose the DSL's stores: those that the topology was begun with come first. */
    private static StreamsConfig storeSettings(@Nullable StreamsConfig declared, StreamsConfig config) {
        Map<String, Object> chosen = declared == null ? Map.of() : declared.originalsWithPrefix("dsl.store.", false);
        if (chosen.isEmpty()) {
            return config;
        }
        Map<String, Object> merged = new HashMap<>(config.originals());
        merged.putAll(chosen);
        return new StreamsConfig(merged);
    }

    private Codecs.Site topicSite(String topic, Draft node, String inCode) {
        return new Codecs.Site(
                SerdeCatalog.Place.TOPIC,
                topic,
                node.origin(),
                blueprint.internalTopics.containsKey(topic) ? "Grouped, Joined or Repartitioned" : inCode);
    }

    private Set<String> topicsOf(Set<String> sources) {
        return sources.stream()
                .flatMap(name -> ((Draft.Source) requireNonNull(blueprint.nodes.get(name))).topics().stream())
                .map(this::fullName)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private String fullName(String topic) {
        return blueprint.internalTopics.containsKey(topic) ? config.applicationId() + "-" + topic : topic;
    }

    private static int windowBytesOf(Serializer<?> keys) {
        if (keys instanceof SessionWindowedSerializer) {
            return 2 * Long.BYTES;
        }
        return keys instanceof TimeWindowedSerializer ? Long.BYTES : 0;
    }
}
