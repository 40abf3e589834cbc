package dev.millrace.spring.config;

import dev.millrace.streams.SerdeCatalog.Place;
import dev.millrace.streams.Topology;
import dev.millrace.streams.TopologyDescription;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * The topics and stores that a topology names.
 *
 * @param stores each with the id of its sub-topology, or {@link #GLOBAL}
 */
public record Places(Set<String> sources, List<Pattern> patterns, Set<String> sinks, Map<String, Integer> stores) {
    /** In place of a sub-topology's id, for a store of which every instance has all. */
    public static final int GLOBAL = -1;

    static Places of(Topology topology) {
        Places places = new Places(new TreeSet<>(), new ArrayList<>(), new TreeSet<>(), new TreeMap<>());
        TopologyDescription description = topology.describe();
        description.subtopologies().forEach(part -> part.nodes().forEach(node -> places.add(node, part.id())));
        description.globalStores().forEach(global -> {
            places.add(global.source(), GLOBAL);
            places.add(global.processor(), GLOBAL);
        });
        return places;
    }

    /** Whether the topology reads the topic, by name or by pattern. */
    public boolean reads(String topic) {
        return sources.contains(topic)
                || patterns.stream().anyMatch(pattern -> pattern.matcher(topic).matches());
    }

    /** The names of the topics, or of the stores. */
    public Set<String> named(Place place) {
        if (place == Place.STORE) {
            return stores.keySet();
        }
        Set<String> topics = new TreeSet<>(sources);
        topics.addAll(sinks);
        return topics;
    }

    private void add(TopologyDescription.Node node, int part) {
        if (node instanceof TopologyDescription.Source source) {
            Pattern pattern = source.topicPattern();
            Set<String> topics = source.topicSet();
            if (pattern != null) {
                patterns.add(pattern);
            } else if (topics != null) {
                sources.addAll(topics);
            }
        } else if (node instanceof TopologyDescription.Processor processor) {
            processor.stores().forEach(store -> stores.put(store, part));
        } else if (node instanceof TopologyDescription.Sink sink && sink.topic() != null) {
            sinks.add(sink.topic());
        }
    }
}
