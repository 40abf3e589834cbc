package dev.millrace.streams.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.errors.TopologyException;
import dev.millrace.streams.internal.operator.Processors;
import dev.millrace.streams.processor.api.ProcessorWrapper;
import dev.millrace.streams.state.StoreBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A topology as it has been declared so far. It refuses each addition that would make it invalid. */
public final class Blueprint {
    private static final Pattern TOPIC = Pattern.compile("(?!\\.\\.?$)[a-zA-Z0-9._-]{1,249}");
    private static final Pattern GENERATED = Pattern.compile("[A-Z]-[0-9]{10}");

    /** In the order of declaration, so parents come before their children. */
    final Map<String, Draft> nodes = new LinkedHashMap<>();

    final Map<String, StoreDraft> stores = new LinkedHashMap<>();
    /** By their short names, which also stand for the full ones. */
    final Map<String, RepartitionTopic> internalTopics = new LinkedHashMap<>();

    /** Those of the DSL's stores. */
    final Map<String, Role> storeRoles = new HashMap<>();

    /** Names of sources whose topics must have equal partition counts. */
    final List<Set<String>> copartitioned = new ArrayList<>();

    final List<Need<?>> needs = new ArrayList<>();

    /** The stores that every instance has in full, and that every processor may read. */
    final Set<String> globalStores = new HashSet<>();

    /** The stores that have no changelog of their own, with the input topic that each is restored from. */
    final Map<String, String> mirrors = new HashMap<>();

    /** The settings that were known when the topology was begun, if any. */
    final @Nullable StreamsConfig declared;

    final @Nullable ProcessorWrapper wrapper;

    private final Map<String, List<String>> children = new HashMap<>();
    private final Map<String, Set<String>> connections = new HashMap<>();
    private final Map<String, Draft.Source> readers = new HashMap<>();
    private final List<Draft.Source> patternReaders = new ArrayList<>();

    public Blueprint(@Nullable StreamsConfig declared) {
        this.declared = declared;
        this.wrapper = declared == null ? null : wrapperOf(declared);
    }

    /** Adds the node, and the stores that its supplier brings along. */
    public void add(Draft draft) {
        Draft node = draft instanceof Draft.Processor plain && wrapper != null ? plain.inside(wrapper) : draft;
        Draft namesake = nodes.get(requireNonNull(node.name(), "name"));
        if (namesake != null) {
            throw invalid(
                    "The name \"%s\" is given twice, at %s and at %s. Rename one.",
                    node.name(), namesake.origin(), node.origin());
        }
        if (node instanceof Draft.Sink sink && sink.topic() != null) {
            checkTopic(sink.topic(), node);
        }
        if (node instanceof Draft.Source source) {
            source.topics().forEach(topic -> checkTopic(topic, node));
            register(source);
        } else {
            checkParents(node);
        }
        nodes.put(node.name(), node);
        node.parents()
                .forEach(parent -> children.computeIfAbsent(parent, name -> new ArrayList<>())
                        .add(node.name()));
        if (node instanceof Draft.Processor processor) {
            connectProvided(node.name(), Processors.storesOf(processor.operator()));
        }
    }

    public void add(StoreDraft store) {
        StoreDraft namesake = stores.putIfAbsent(store.name(), store);
        if (namesake != null && !namesake.identity().equals(store.identity())) {
            throw invalid(
                    "Two different stores are named \"%s\", at %s and at %s. Rename one, or share one builder.",
                    store.name(), namesake.origin(), store.origin());
        }
    }

    public void connect(String processor, String store) {
        Draft node = nodes.get(requireNonNull(processor, "processorName"));
        if (!(node instanceof Draft.Processor)) {
            throw invalid(
                    "The store \"%s\" cannot be connected to \"%s\", which %s. Name a processor that has been added.",
                    store, processor, node == null ? "does not exist" : "is no processor");
        }
        if (!stores.containsKey(requireNonNull(store, "stateStoreName"))) {
            throw invalid(
                    "%s (%s) names the store \"%s\", but the stores are %s. Add it with addStateStore first.",
                    processor, node.origin(), store, stores.keySet());
        }
        if (globalStores.contains(store)) {
            throw connectedToGlobal(node, store);
        }
        connections.computeIfAbsent(processor, name -> new LinkedHashSet<>()).add(store);
    }

    /** Adds and connects the stores that a processor's supplier brings along. */
    public void connectProvided(String processor, Set<StoreBuilder<?>> builders) {
        for (StoreBuilder<?> builder : builders) {
            add(StoreDraft.of(builder));
            connect(processor, builder.name());
        }
    }

    public boolean has(String node) {
        return nodes.containsKey(node);
    }

    public void addInternalTopic(String name, OptionalInt partitions, Role role) {
        internalTopics.put(name, new RepartitionTopic(name, name, partitions, role));
    }

    public void addRoles(Map<String, Role> ofStores) {
        storeRoles.putAll(ofStores);
    }

    /** Makes a store global. It must be connected to the one processor that fills it. */
    public void makeGlobal(String store, String updater) {
        globalStores.add(store);
        for (Draft node : nodes.values()) {
            if (!node.name().equals(updater) && storesOf(node.name()).contains(store)) {
                throw connectedToGlobal(node, store);
            }
        }
    }

    /** Has the store, if it is ever added, restored from an input topic in place of a changelog. */
    public void restoreFrom(String store, String topic) {
        mirrors.put(store, topic);
    }

    public void add(Need<?> need) {
        needs.add(need);
    }

    /** Refuses generated names for stores and internal topics, if the settings say so. */
    public void checkNames(@Nullable StreamsConfig config) {
        if (config == null || !config.getBoolean(StreamsConfig.ENSURE_EXPLICIT_INTERNAL_RESOURCE_NAMING_CONFIG)) {
            return;
        }
        List<String> generated = Stream.concat(stores.keySet().stream(), internalTopics.keySet().stream())
                .filter(GENERATED.asPredicate())
                .toList();
        if (!generated.isEmpty()) {
            throw invalid(
                    "%s is set, but these stores and topics have generated names: %s. Name them with Materialized, Grouped, Joined, StreamJoined, TableJoined, Repartitioned or Suppressed.",
                    StreamsConfig.ENSURE_EXPLICIT_INTERNAL_RESOURCE_NAMING_CONFIG, generated);
        }
    }

    static @Nullable ProcessorWrapper wrapperOf(StreamsConfig config) {
        return config.getConfiguredInstance(StreamsConfig.PROCESSOR_WRAPPER_CLASS_CONFIG, ProcessorWrapper.class);
    }

    boolean isGlobal(List<Draft> subtopology) {
        return subtopology.stream()
                .flatMap(node -> storesOf(node.name()).stream())
                .anyMatch(globalStores::contains);
    }

    public void copartition(Set<String> sources) {
        copartitioned.add(sources);
    }

    List<String> childrenOf(String node) {
        return List.copyOf(children.getOrDefault(node, List.of()));
    }

    Set<String> storesOf(String node) {
        return connections.getOrDefault(node, Set.of());
    }

    /** The sets of nodes that edges or stores connect, numbered by their earliest node, each in order of declaration. */
    List<List<Draft>> subtopologies() {
        Map<String, String> leaders = new HashMap<>();
        Map<String, String> firstUsers = new HashMap<>();
        for (Draft node : nodes.values()) {
            List<String> linked = new ArrayList<>(node.parents());
            storesOf(node.name()).forEach(store -> linked.add(firstUsers.computeIfAbsent(store, name -> node.name())));
            for (String other : linked) {
                leaders.put(leaderOf(node.name(), leaders), leaderOf(other, leaders));
            }
        }
        Map<String, List<Draft>> groups = new LinkedHashMap<>();
        nodes.values()
                .forEach(node -> groups.computeIfAbsent(leaderOf(node.name(), leaders), name -> new ArrayList<>())
                        .add(node));
        return List.copyOf(groups.values());
    }

    private static TopologyException connectedToGlobal(Draft node, String store) {
        return invalid(
                "%s (%s) names the global store \"%s\", which every processor may read. Leave the name out.",
                node.name(), node.origin(), store);
    }

    private static String leaderOf(String node, Map<String, String> leaders) {
        String leader = node;
        while (!leaders.getOrDefault(leader, leader).equals(leader)) {
            leader = leaders.getOrDefault(leader, leader);
        }
        return leader;
    }

    private static void checkTopic(String topic, Draft node) {
        if (!TOPIC.matcher(topic).matches()) {
            throw invalid(
                    "%s (%s) names the topic \"%s\", which no broker allows. Use 1 to 249 ASCII letters, digits, '.', '_' or '-'.",
                    node.name(), node.origin(), topic);
        }
    }

    private void checkParents(Draft node) {
        if (node.parents().isEmpty()) {
            throw invalid("%s (%s) has no parent. Name at least one source or processor.", node.name(), node.origin());
        }
        for (String name : node.parents()) {
            Draft parent = nodes.get(name);
            if (parent == null || parent instanceof Draft.Sink) {
                throw invalid(
                        "%s (%s) has the parent \"%s\", which %s. Name a source or a processor that has been added.",
                        node.name(), node.origin(), name, parent == null ? "does not exist" : "is a sink");
            }
        }
    }

    private void register(Draft.Source source) {
        Pattern pattern = source.pattern();
        if (pattern == null && source.topics().isEmpty()) {
            throw invalid("%s (%s) reads no topic. Name at least one.", source.name(), source.origin());
        }
        for (String topic : source.topics()) {
            refuseSecondReader(readers.get(topic), source, topic);
            patternReaders.stream()
                    .filter(other -> matches(other, topic))
                    .forEach(other -> refuseSecondReader(other, source, topic));
        }
        if (pattern != null) {
            readers.forEach((topic, other) -> refuseSecondReader(matches(source, topic) ? other : null, source, topic));
            patternReaders.stream()
                    .filter(other -> pattern.pattern().equals(String.valueOf(other.pattern())))
                    .forEach(other -> refuseSecondReader(other, source, pattern.pattern()));
            patternReaders.add(source);
        }
        source.topics().forEach(topic -> readers.put(topic, source));
    }

    private static boolean matches(Draft.Source source, String topic) {
        return requireNonNull(source.pattern()).matcher(topic).matches();
    }

    private static void refuseSecondReader(Draft.@Nullable Source first, Draft.Source second, String topic) {
        if (first != null) {
            throw invalid(
                    "The topic \"%s\" is read by both %s (%s) and %s (%s). Read it once, and use that source twice.",
                    topic, first.name(), first.origin(), second.name(), second.origin());
        }
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation's jar is no dependency of ours.
    private static TopologyException invalid(String format, Object... arguments) {
        return new TopologyException(format.formatted(arguments));
    }
}
