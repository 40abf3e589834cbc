package dev.millrace.streams.internal.dsl;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.internal.core.Origin;
import dev.millrace.streams.internal.operator.Operator;
import dev.millrace.streams.internal.plan.Blueprint;
import dev.millrace.streams.internal.plan.Draft;
import dev.millrace.streams.internal.plan.StoreDraft;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one builder has been asked for. Additions wait until it builds, and are checked then. */
public final class Graph {
    private final Queue<Consumer<Blueprint>> additions = new ArrayDeque<>();
    private final Queue<Consumer<Blueprint>> connections = new ArrayDeque<>();

    /** Each node's parents, also across a repartition topic. */
    private final Map<String, List<String>> lineage = new HashMap<>();

    private final Set<String> aboveLeftJoin = new HashSet<>();
    private int index;

    public void add(StoreDraft store) {
        additions.add(blueprint -> blueprint.add(store));
    }

    /** Hands over what has been added since the last call. */
    public void writeTo(Blueprint blueprint) {
        for (Queue<Consumer<Blueprint>> queue : List.of(additions, connections)) {
            while (!queue.isEmpty()) {
                queue.remove().accept(blueprint);
            }
        }
    }

    String nextName(String prefix) {
        return String.format(Locale.ROOT, "%s-%010d", prefix, index++);
    }

    /** The given name, or else the next. Either way an index is used up. */
    String name(String prefix, @Nullable String given) {
        return requireNonNullElse(given, nextName(prefix));
    }

    void skipIndex() {
        index++;
    }

    void add(Draft node) {
        lineage.putIfAbsent(node.name(), node.parents());
        additions.add(blueprint -> blueprint.add(node));
    }

    void addProcessor(String name, List<String> parents, Operator<?, ?, ?, ?> operator) {
        add(new Draft.Processor(name, Origin.ofCaller(), parents, operator));
    }

    void connect(String processor, Collection<String> stores) {
        link(blueprint -> stores.forEach(store -> blueprint.connect(processor, store)));
    }

    /** For what refers to nodes and stores, and so comes after all of those. */
    void link(Consumer<Blueprint> connection) {
        connections.add(connection);
    }

    void addRepartitionSource(Draft.Source source, String sink, OptionalInt partitions) {
        lineage.put(source.name(), List.of(sink));
        add(source);
        source.topics().forEach(topic -> link(blueprint -> blueprint.addInternalTopic(topic, partitions)));
    }

    /** Lets null keys through the repartitions above this node. */
    void keepNullKeysAbove(String node) {
        if (aboveLeftJoin.add(node)) {
            lineage.getOrDefault(node, List.of()).forEach(this::keepNullKeysAbove);
        }
    }

    boolean keepsNullKeys(String node) {
        return aboveLeftJoin.contains(node);
    }
}
