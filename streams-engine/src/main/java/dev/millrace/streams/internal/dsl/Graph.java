package dev.millrace.streams.internal.dsl;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.SerdeCatalog;
import dev.millrace.streams.internal.core.Origin;
import dev.millrace.streams.internal.operator.Encoding;
import dev.millrace.streams.internal.operator.Operator;
import dev.millrace.streams.internal.plan.Blueprint;
import dev.millrace.streams.internal.plan.Draft;
import dev.millrace.streams.internal.plan.Need;
import dev.millrace.streams.internal.plan.SerdePair;
import dev.millrace.streams.internal.plan.StoreDraft;
import dev.millrace.streams.processor.FailOnInvalidTimestamp;
import dev.millrace.streams.processor.StreamPartitioner;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one builder has been asked for. Additions wait until it builds, and are optimized and checked then. */
public final class Graph {
    private final List<Draft> nodes = new ArrayList<>();
    private final List<StoreDraft> stores = new ArrayList<>();
    private final Map<String, Set<String>> connections = new LinkedHashMap<>();
    private final Queue<Consumer<Blueprint>> links = new ArrayDeque<>();
    private final Map<Optimization, List<Runnable>> rewrites = new EnumMap<>(Optimization.class);
    private final RepartitionMerger merger = new RepartitionMerger(this);
    private final Roles roles = new Roles();

    /** Each node's parents, also across a repartition topic. */
    private final Map<String, List<String>> lineage = new HashMap<>();

    /** The nodes that an optimization has removed, with those that stand for them. */
    private final Map<String, String> successors = new HashMap<>();

    private final Map<String, Long> finalAfterMs = new HashMap<>();
    private final List<String> leftJoins = new ArrayList<>();
    private final Set<String> aboveLeftJoin = new HashSet<>();
    private int index;

    public void add(StoreDraft store) {
        stores.add(store);
    }

    /** Hands over what has been added since the last call. */
    public void writeTo(Blueprint blueprint, Set<Optimization> optimizations) {
        if (optimizations.contains(Optimization.MERGE_REPARTITION_TOPICS)) {
            merger.run();
        }
        optimizations.forEach(chosen -> rewrites.getOrDefault(chosen, List.of()).forEach(Runnable::run));
        leftJoins.forEach(this::markAncestors);
        stores.forEach(blueprint::add);
        blueprint.addRoles(roles.stores());
        nodes.forEach(blueprint::add);
        connections.forEach((processor, names) -> names.forEach(store -> blueprint.connect(processor, store)));
        links.forEach(link -> link.accept(blueprint));
        Stream.of(nodes, stores, links, leftJoins).forEach(Collection::clear);
        Stream.of(connections, rewrites).forEach(Map::clear);
        merger.forget();
    }

    String nextName(String prefix) {
        return roles.generated(Roles.numbered(prefix, index++));
    }

    /** The given name, or else the next. Either way an index is used up. */
    String name(String prefix, @Nullable String given) {
        return requireNonNullElse(given, nextName(prefix));
    }

    /** As {@link #name(String, String)}, for one of several nodes that a name and a suffix tell apart. */
    String name(String prefix, @Nullable String given, String suffix) {
        return name(prefix, given == null ? null : given + suffix);
    }

    void skipIndex() {
        index++;
    }

    void add(Draft node) {
        lineage.putIfAbsent(node.name(), node.parents());
        nodes.add(node);
    }

    void addProcessor(String name, List<String> parents, Operator<?, ?, ?, ?> operator) {
        add(new Draft.Processor(name, Origin.ofCaller(), parents, operator));
    }

    void connect(String processor, Collection<String> names) {
        connections.computeIfAbsent(processor, name -> new LinkedHashSet<>()).addAll(names);
    }

    /** For what refers to nodes and stores, and so comes after all of those. */
    void link(Consumer<Blueprint> link) {
        links.add(link);
    }

    void copartition(Set<String> sources) {
        link(blueprint -> blueprint.copartition(sources.stream()
                .map(source -> successors.getOrDefault(source, source))
                .collect(Collectors.toSet())));
    }

    /** Adds a sink to an internal topic, and the source that reads it back. */
    Flow through(
            String topic,
            String sink,
            String source,
            List<String> parents,
            SerdePair serdes,
            @Nullable StreamPartitioner<?, ?> partitioner,
            OptionalInt partitions) {
        Origin origin = Origin.ofCaller();
        add(new Draft.Sink(sink, origin, parents, topic, null, serdes, partitioner, false));
        lineage.put(source, List.of(sink));
        add(new Draft.Source(source, origin, Set.of(topic), null, serdes, new FailOnInvalidTimestamp(), null));
        link(blueprint -> {
            if (blueprint.has(source)) {
                blueprint.addInternalTopic(topic, partitions, roles.ofTopic(topic));
            }
        });
        return new Flow(this, source, serdes, Set.of(source), false);
    }

    /** The serde of the keys or values that an operator writes into the rows of its store. */
    <T> Encoding.Recipe<T> inStore(String store, SerdePair serdes, boolean isKey, String inCode) {
        return inStore(store, id -> id + "-" + store + "-changelog", serdes, isKey, inCode);
    }

    /** The same, where the serde is told of another topic than the changelog. */
    <T> Encoding.Recipe<T> inStore(
            String store, UnaryOperator<String> topic, SerdePair serdes, boolean isKey, String inCode) {
        return need(new Need<>(serdes, isKey, SerdeCatalog.Place.STORE, store, topic, Origin.ofCaller(), inCode));
    }

    /** As {@link #inStore}, for a topic's messages. The serde is told the topic's name with the suffix. */
    <T> Encoding.Recipe<T> inTopic(String topic, String suffix, SerdePair serdes, boolean isKey, String inCode) {
        return need(new Need<>(
                serdes,
                isKey,
                SerdeCatalog.Place.TOPIC,
                topic,
                id -> id + "-" + topic + suffix,
                Origin.ofCaller(),
                inCode));
    }

    /** Lets null keys through the repartitions above this node. */
    void keepNullKeysAbove(String node) {
        leftJoins.add(node);
    }

    boolean keepsNullKeys(String node) {
        return aboveLeftJoin.contains(node);
    }

    List<String> parentsOf(String node) {
        return lineage.getOrDefault(node, List.of());
    }

    List<String> childrenOf(String node) {
        return nodes.stream()
                .filter(child -> child.parents().contains(node))
                .map(Draft::name)
                .toList();
    }

    /** Says how long after their ends the windows of this node's results are final. */
    void windowed(String node, long millis) {
        finalAfterMs.put(node, millis);
    }

    /** What the nearest windowed aggregations above have said, with -1 for each path that has none. */
    Set<Long> finalAfterMs(String node) {
        if (finalAfterMs.containsKey(node) || parentsOf(node).isEmpty()) {
            return Set.of(finalAfterMs.getOrDefault(node, -1L));
        }
        return parentsOf(node).stream()
                .flatMap(parent -> finalAfterMs(parent).stream())
                .collect(Collectors.toSet());
    }

    Roles roles() {
        return roles;
    }

    RepartitionMerger merger() {
        return merger;
    }

    /** Notes a change to make if the optimization is chosen. */
    void offer(Optimization optimization, Runnable rewrite) {
        rewrites.computeIfAbsent(optimization, absent -> new ArrayList<>()).add(rewrite);
    }

    /** Has the action's nodes declared right after this one. */
    void insertAfter(String node, Runnable action) {
        int end = nodes.size();
        action.run();
        int at = nodes.stream().map(Draft::name).toList().indexOf(node) + 1;
        Collections.rotate(nodes.subList(at, nodes.size()), nodes.size() - end);
    }

    /** Gives the chosen nodes another parent in place of one. */
    void reparent(java.util.function.Predicate<String> chosen, String from, String to) {
        nodes.replaceAll(node -> {
            if (!chosen.test(node.name()) || !node.parents().contains(from)) {
                return node;
            }
            Draft moved = node.below(node.parents().stream()
                    .map(parent -> parent.equals(from) ? to : parent)
                    .distinct()
                    .toList());
            lineage.put(node.name(), moved.parents());
            return moved;
        });
    }

    void replace(Draft node) {
        nodes.replaceAll(old -> old.name().equals(node.name()) ? node : old);
        lineage.put(node.name(), node.parents());
    }

    void remove(String... names) {
        List<String> gone = List.of(names);
        nodes.removeIf(node -> gone.contains(node.name()));
        gone.forEach(connections::remove);
        gone.forEach(lineage::remove);
    }

    void removeStore(String name) {
        stores.removeIf(store -> store.name().equals(name));
    }

    /** Says which source now has the records of one that was removed. */
    void succeed(String removed, String successor) {
        successors.put(removed, successor);
    }

    private <T> Need<T> need(Need<T> need) {
        link(blueprint -> blueprint.add(need));
        return need;
    }

    private void markAncestors(String node) {
        if (aboveLeftJoin.add(node)) {
            parentsOf(node).forEach(this::markAncestors);
        }
    }
}
