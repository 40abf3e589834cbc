package dev.millrace.streams.internal.plan;

import dev.millrace.streams.internal.state.StoreSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Nodes that edges or stores connect, and that so run in one task.
 *
 * @param nodes parents before their children
 * @param stores upstream first, which is the order in which they emit
 * @param global whether it fills a global store
 */
public record Subtopology(int id, List<Node> nodes, List<StoreSpec> stores, boolean global) {
    public List<Node.Source> sources() {
        return nodesOf(Node.Source.class);
    }

    public List<Node.Sink> sinks() {
        return nodesOf(Node.Sink.class);
    }

    /** The source that names the topic, or else the first whose pattern matches it. */
    public Node.@Nullable Source sourceOf(String topic) {
        Node.Source matching = null;
        for (Node.Source source : sources()) {
            if (source.topics().contains(topic)) {
                return source;
            }
            if (matching == null
                    && source.pattern() != null
                    && source.pattern().matcher(topic).matches()) {
                matching = source;
            }
        }
        return matching;
    }

    private <N extends Node> List<N> nodesOf(Class<N> kind) {
        return nodes.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
