package dev.millrace.streams.internal.task;

import dev.millrace.streams.internal.operator.Concurrent;
import dev.millrace.streams.internal.operator.Stateless;
import dev.millrace.streams.internal.plan.Node;
import dev.millrace.streams.internal.plan.Subtopology;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a sub-topology into stages at its concurrent mappers. A mapper's results belong to a later stage than its calls,
 * and nodes that share a store to the same one, so every store sees its reads and writes in the order that {@code
 * mapValues} would give. Whatever no call depends on is left to the last stage.
 */
final class Stages {
    private final Map<String, Node> nodes = new HashMap<>();
    private final Map<String, List<String>> parents = new HashMap<>();
    private final Map<String, List<String>> sharers = new HashMap<>();

    /** The mappers that end a stage: all but those whose results reach a store that their input depends on. */
    private final Set<String> cuts = new HashSet<>();

    /** The stages of the nodes that run ahead of the last. */
    private final Map<String, Integer> ahead = new HashMap<>();

    private final int last;

    private Stages(Subtopology subtopology) {
        List<Node> all = subtopology.nodes();
        for (Node node : all) {
            nodes.put(node.name(), node);
            node.children()
                    .forEach(child -> parents.computeIfAbsent(child, none -> new ArrayList<>())
                            .add(node.name()));
            sharers.put(
                    node.name(),
                    all.stream()
                            .filter(other -> !Collections.disjoint(storesOf(node), storesOf(other)))
                            .map(Node::name)
                            .toList());
        }
        for (Node node : all) {
            if (mapperOf(node) != null && Collections.disjoint(feeding(List.of(node.name())), node.children())) {
                cuts.add(node.name());
            }
        }
        feeding(cuts).forEach(node -> ahead.put(node, 0));
        for (boolean moved = true; moved; ) {
            moved = false;
            for (Map.Entry<String, Integer> node : ahead.entrySet()) {
                int earliest = earliest(node.getKey());
                moved |= node.setValue(earliest) != earliest;
            }
        }
        this.last = 1 + ahead.values().stream().mapToInt(stage -> stage).max().orElse(0);
    }

    /** Null if the sub-topology has no concurrent mapper. */
    static @Nullable Stages of(Subtopology subtopology) {
        return subtopology.nodes().stream().anyMatch(node -> mapperOf(node) != null) ? new Stages(subtopology) : null;
    }

    @SuppressWarnings("unchecked") // The declarations have checked that each node fits its parents.
    static @Nullable Concurrent<Object, Object, Object> mapperOf(Node node) {
        return node instanceof Node.Processor processor && processor.operator() instanceof Concurrent<?, ?, ?> mapper
                ? (Concurrent<Object, Object, Object>) mapper
                : null;
    }

    int last() {
        return last;
    }

    /** The stage in which the node is given its records. */
    int of(Node node) {
        return node instanceof Node.Source ? 0 : of(node.name());
    }

    int of(String child) {
        return ahead.getOrDefault(child, last);
    }

    /** The stage in which the node hands records on. */
    int after(Node node) {
        return cuts.contains(node.name())
                ? node.children().stream().mapToInt(this::of).min().orElse(last)
                : of(node);
    }

    Set<String> storesIn(int stage) {
        return nodes.values().stream()
                .filter(node -> of(node) == stage)
                .flatMap(node -> storesOf(node).stream())
                .collect(Collectors.toSet());
    }

    /** How many stages follow that of the store. */
    int below(String store) {
        return nodes.values().stream()
                .filter(node -> storesOf(node).contains(store))
                .mapToInt(node -> last - of(node))
                .max()
                .orElse(0);
    }

    /** Whether running ahead leaves no trace, so that it can be dropped and done again. */
    boolean areStatelessAhead() {
        return ahead.keySet().stream()
                .map(name -> Objects.requireNonNull(nodes.get(name)))
                .allMatch(node -> !(node instanceof Node.Processor processor)
                        || (processor.stores().isEmpty()
                                && (processor.operator() instanceof Stateless.Recipe || cuts.contains(node.name()))));
    }

    private int earliest(String node) {
        int stage = 0;
        for (String parent : parents.getOrDefault(node, List.of())) {
            stage = Math.max(stage, of(parent) + (cuts.contains(parent) ? 1 : 0));
        }
        for (String sharer : sharers.getOrDefault(node, List.of())) {
            stage = Math.max(stage, of(sharer));
        }
        return stage;
    }

    /** The nodes, and all whose output or stores they depend on. */
    private Set<String> feeding(Collection<String> ends) {
        Set<String> found = new HashSet<>();
        for (Queue<String> open = new ArrayDeque<>(ends); !open.isEmpty(); ) {
            String node = open.remove();
            if (found.add(node)) {
                open.addAll(parents.getOrDefault(node, List.of()));
                open.addAll(sharers.getOrDefault(node, List.of()));
            }
        }
        return found;
    }

    private static Set<String> storesOf(Node node) {
        return node instanceof Node.Processor processor ? processor.stores() : Set.of();
    }
}
