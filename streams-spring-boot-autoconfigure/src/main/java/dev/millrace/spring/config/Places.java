package dev.millrace.spring.config;

import dev.millrace.streams.SerdeCatalog.Place;
import dev.millrace.streams.Topology;
import dev.millrace.streams.TopologyDescription;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * The topics and stores that a topology names.
 *
 * The numbers are the ids of the sub-topologies that use them, or {@link #GLOBAL}.
 */
public record Places(
        Map<String, Integer> sources, Map<Pattern, Integer> patterns, Set<String> sinks, Map<String, Integer> stores) {
    /** In place of a sub-topology's id, for a store of which every instance has all. */
    public static final int GLOBAL = -1;

    static Places of(Topology topology) {
        Places places = new Places(new TreeMap<>(), new LinkedHashMap<>(), new TreeSet<>(), new TreeMap<>());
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
        return readerOf(topic).isPresent();
    }

    /** The sub-topology that reads the topic. An internal one goes by its name without the application's prefix. */
    public Optional<Integer> readerOf(String topic) {
        return Optional.ofNullable(sources.get(topic))
                .or(() -> patterns.entrySet().stream()
                        .filter(entry -> entry.getKey().matcher(topic).matches())
                        .map(Map.Entry::getValue)
                        .findFirst());
    }

    /** The names of the topics, or of the stores. */
    public Set<String> named(Place place) {
        if (place == Place.STORE) {
            return stores.keySet();
        }
        Set<String> topics = new TreeSet<>(sources.keySet());
        topics.addAll(sinks);
        return topics;
    }

    private void add(TopologyDescription.Node node, int part) {
        if (node instanceof TopologyDescription.Source source) {
            Pattern pattern = source.topicPattern();
            Set<String> topics = source.topicSet();
            if (pattern != null) {
                patterns.put(pattern, part);
            } else if (topics != null) {
                topics.forEach(topic -> sources.put(topic, part));
            }
        } else if (node instanceof TopologyDescription.Processor processor) {
            processor.stores().forEach(store -> stores.put(store, part));
        } else if (node instanceof TopologyDescription.Sink sink && sink.topic() != null) {
            sinks.add(sink.topic());
        }
    }
}
