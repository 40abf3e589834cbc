package dev.millrace.streams.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.TopologyDescription;
import dev.millrace.streams.processor.TopicNameExtractor;
import dev.millrace.streams.processor.api.Processor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A blueprint's shape. Its text has the layout of Kafka Streams', which tools parse and tests compare. */
public final class Description implements TopologyDescription {
    private static final Comparator<Vertex> HEAVIEST_FIRST =
            Comparator.<Vertex>comparingLong(vertex -> -vertex.weight).thenComparing(Vertex::name);

    private final Set<TopologyDescription.Subtopology> parts = new LinkedHashSet<>();
    private final Set<GlobalStore> globals = new LinkedHashSet<>();
    private final List<Object> all = new ArrayList<>();

    public Description(Blueprint blueprint) {
        for (List<Draft> drafts : blueprint.subtopologies()) {
            Map<String, Vertex> vertices = new HashMap<>();
            drafts.forEach(draft -> vertices.put(draft.name(), vertexOf(draft, blueprint)));
            // Kafka Streams' lists of neighbours are in the order that linking by hash order, as weights grow, gives.
            for (Vertex child : vertices.values()) {
                child.draft
                        .parents()
                        .forEach(parent -> requireNonNull(vertices.get(parent)).link(child));
            }
            List<Vertex> sorted =
                    vertices.values().stream().sorted(HEAVIEST_FIRST).toList();
            if (blueprint.isGlobal(drafts)) {
                Global global = new Global(all.size(), (Source) sorted.get(0), (Processor) sorted.get(1));
                globals.add(global);
                all.add(global);
            } else {
                Part part = new Part(all.size(), inOrder(sorted));
                parts.add(part);
                all.add(part);
            }
        }
    }

    @Override
    public Set<TopologyDescription.Subtopology> subtopologies() {
        return Collections.unmodifiableSet(parts);
    }

    @Override
    public Set<GlobalStore> globalStores() {
        return Collections.unmodifiableSet(globals);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Description that && all.equals(that.all);
    }

    @Override
    public int hashCode() {
        return all.hashCode();
    }

    @Override
    public String toString() {
        return all.stream().map(part -> "  " + part).collect(Collectors.joining("", "Topologies:\n ", ""));
    }

    private static Vertex vertexOf(Draft draft, Blueprint blueprint) {
        if (draft instanceof Draft.Source source) {
            return new Reading(source);
        }
        return draft instanceof Draft.Sink sink
                ? new Writing(sink)
                : new Processing(draft, blueprint.storesOf(draft.name()));
    }

    private static Set<TopologyDescription.Node> inOrder(Collection<Vertex> vertices) {
        return Collections.unmodifiableSet(new LinkedHashSet<>(vertices));
    }

    private record Part(int id, Set<TopologyDescription.Node> nodes) implements TopologyDescription.Subtopology {
        @Override
        public String toString() {
            return nodes.stream()
                    .map(node -> "    " + node + "\n")
                    .collect(Collectors.joining("", "Sub-topology: " + id + "\n", "\n"));
        }
    }

    private record Global(int id, Source source, Processor processor) implements GlobalStore {
        @Override
        public String toString() {
            return "Sub-topology: " + id + " for global store (will not generate tasks)\n    " + source + "\n    "
                    + processor + "\n";
        }
    }

    private abstract static class Vertex implements TopologyDescription.Node {
        final Draft draft;
        final Set<Vertex> parents = new TreeSet<>(HEAVIEST_FIRST);
        final Set<Vertex> children = new TreeSet<>(HEAVIEST_FIRST);
        long weight = 1;

        Vertex(Draft draft) {
            this.draft = draft;
        }

        abstract String heading();

        final void link(Vertex child) {
            child.parents.add(this);
            children.add(child);
            grow(child.weight);
        }

        private void grow(long by) {
            weight += by;
            parents.forEach(parent -> parent.grow(by));
        }

        @Override
        public final String name() {
            return draft.name();
        }

        @Override
        public final Set<TopologyDescription.Node> predecessors() {
            return inOrder(parents);
        }

        @Override
        public final Set<TopologyDescription.Node> successors() {
            return inOrder(children);
        }

        @Override
        public final boolean equals(@Nullable Object other) {
            return other instanceof Vertex that
                    && heading().equals(that.heading())
                    && Set.copyOf(draft.parents()).equals(Set.copyOf(that.draft.parents()));
        }

        @Override
        public final int hashCode() {
            return name().hashCode();
        }

        @Override
        public final String toString() {
            return heading()
                    + (this instanceof Writing ? "" : "\n      --> " + namesOf(children))
                    + (this instanceof Reading ? "" : "\n      <-- " + namesOf(parents));
        }

        private static String namesOf(Set<Vertex> vertices) {
            return vertices.isEmpty()
                    ? "none"
                    : vertices.stream().map(Vertex::name).collect(Collectors.joining(", "));
        }
    }

    private static final class Reading extends Vertex implements Source {
        private final Draft.Source source;

        Reading(Draft.Source source) {
            super(source);
            this.source = source;
        }

        @Override
        public @Nullable Set<String> topicSet() {
            return source.pattern() == null ? new HashSet<>(source.topics()) : null;
        }

        @Override
        public @Nullable Pattern topicPattern() {
            return source.pattern();
        }

        @Override
        String heading() {
            return "Source: %s (topics: %s)".formatted(name(), source.pattern() == null ? topicSet() : topicPattern());
        }
    }

    private static final class Processing extends Vertex implements Processor {
        private final Set<String> stores = new HashSet<>();

        Processing(Draft draft, Set<String> stores) {
            super(draft);
            this.stores.addAll(stores);
        }

        @Override
        public Set<String> stores() {
            return Collections.unmodifiableSet(stores);
        }

        @Override
        String heading() {
            return "Processor: %s (stores: %s)".formatted(name(), stores);
        }
    }

    private static final class Writing extends Vertex implements Sink {
        private final Draft.Sink sink;

        Writing(Draft.Sink sink) {
            super(sink);
            this.sink = sink;
        }

        @Override
        public @Nullable String topic() {
            return sink.topic();
        }

        @Override
        public @Nullable TopicNameExtractor<?, ?> topicNameExtractor() {
            return sink.extractor();
        }

        @Override
        String heading() {
            return "Sink: %s (%s)"
                    .formatted(
                            name(), topic() != null ? "topic: " + topic() : "extractor class: " + topicNameExtractor());
        }
    }
}
