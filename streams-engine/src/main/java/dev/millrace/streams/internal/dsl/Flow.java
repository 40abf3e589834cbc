package dev.millrace.streams.internal.dsl;

import dev.millrace.streams.errors.TopologyException;
import dev.millrace.streams.internal.core.Origin;
import dev.millrace.streams.internal.operator.Operator;
import dev.millrace.streams.internal.plan.SerdePair;
import dev.millrace.streams.kstream.Named;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The records that leave a node, as the next operation needs to know them.
 *
 * @param sources the sources that they were last read from
 * @param rekeyed whether equal keys may be in different tasks
 */
record Flow(Graph graph, String node, SerdePair serdes, Set<String> sources, boolean rekeyed) {
    /** Adds a node below this one. */
    Flow then(String name, Operator<?, ?, ?, ?> operator) {
        graph.addProcessor(name, List.of(node), operator);
        return new Flow(graph, name, serdes, sources, rekeyed);
    }

    Flow then(String prefix, Named named, Operator<?, ?, ?, ?> operator) {
        return then(graph.name(prefix, Options.nameOf(named)), operator);
    }

    Flow with(SerdePair others) {
        return new Flow(graph, node, others, sources, rekeyed);
    }

    Flow withNewValues() {
        graph.merger().changesValues(node);
        return with(serdes.keyOnly());
    }

    Flow withNewKeys() {
        graph.merger().changesKeys(node);
        return withAnyKeys();
    }

    /** For a step that may or may not have changed the keys. */
    Flow withAnyKeys() {
        return new Flow(graph, node, serdes.valueOnly(), sources, true);
    }

    /** Adds a node below this one and the other, which must be partitioned alike. */
    Flow joinedWith(Flow other, String name, Operator<?, ?, ?, ?> operator) {
        Set<String> both = sourcesWith(other);
        graph.copartition(both);
        graph.addProcessor(name, Stream.of(node, other.node).distinct().toList(), operator);
        return new Flow(graph, name, serdes, both, false);
    }

    /** Connects the node to stores. */
    Flow using(Collection<String> stores) {
        graph.connect(node, stores);
        return this;
    }

    /** The sources of both, which must come from one builder. */
    Set<String> sourcesWith(Flow other) {
        if (other.graph != graph) {
            throw new TopologyException(
                    "%s and %s (%s) come from different builders. Declare both on one StreamsBuilder."
                            .formatted(node, other.node, Origin.ofCaller()));
        }
        Set<String> both = new LinkedHashSet<>(sources);
        both.addAll(other.sources);
        return both;
    }
}
