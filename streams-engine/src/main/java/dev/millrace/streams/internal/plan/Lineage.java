package dev.millrace.streams.internal.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Which nodes lie above and below each other, also through topics that some sub-topologies both write and read. */
public final class Lineage {
    private final Map<String, Node> nodes = new HashMap<>();
    private final Map<String, List<String>> children = new HashMap<>();
    private final Map<String, List<String>> parents = new HashMap<>();

    /** It follows records through the topics that pass the test. */
    public Lineage(List<Subtopology> parts, Predicate<String> through) {
        for (Subtopology part : parts) {
            for (Node node : part.nodes()) {
                nodes.put(node.name(), node);
                node.children().forEach(child -> link(node.name(), child));
            }
            for (Node.Sink sink : part.sinks()) {
                String topic = sink.topic();
                if (topic != null && through.test(topic)) {
                    parts.stream()
                            .flatMap(reader -> Stream.ofNullable(reader.sourceOf(topic)))
                            .forEach(source -> link(sink.name(), source.name()));
                }
            }
        }
    }

    /** It includes the node itself only if that is on a cycle. */
    public List<Node> above(Node node) {
        return reach(node, parents);
    }

    List<Node> below(Node node) {
        return reach(node, children);
    }

    private List<Node> reach(Node from, Map<String, List<String>> edges) {
        Set<String> seen = new HashSet<>();
        Deque<String> open = new ArrayDeque<>(List.of(from.name()));
        while (!open.isEmpty()) {
            edges.getOrDefault(open.remove(), List.of()).stream()
                    .filter(seen::add)
                    .forEach(open::add);
        }
        return seen.stream().map(name -> requireNonNull(nodes.get(name))).toList();
    }

    private void link(String parent, String child) {
        children.computeIfAbsent(parent, name -> new ArrayList<>()).add(child);
        parents.computeIfAbsent(child, name -> new ArrayList<>()).add(parent);
    }
}
